#include "models/submit/volumeflags.h"

#include <array>

namespace gpuperch {
namespace {

constexpr std::array<std::pair<AccessMode, QLatin1StringView>, 4> accessOptions{{
    {AccessMode::OneNode, "accessmode-rwo"_L1},
    {AccessMode::ManyNodes, "accessmode-rwm"_L1},
    {AccessMode::ManyReaders, "accessmode-rom"_L1},
    {AccessMode::OnePod, "accessmode-rwop"_L1},
}};

bool isMode(const QString &text)
{
    return text.isEmpty() || text == u"ro" || text == u"rw";
}

bool takeNewClaimOption(Volume &volume, const QString &key, const QString &value)
{
    const auto *access = std::ranges::find_if(accessOptions, [&key](const auto &entry) { return entry.second == key; });
    if (key == u"size")
        volume.size = value;
    else if (key == u"storageclass")
        volume.storageClass = value;
    else if (access != accessOptions.end() && value.isEmpty())
        volume.access = access->first;
    else
        return false;
    return true;
}

QString newClaimOptions(const Volume &volume)
{
    QStringList options;
    if (!volume.source.isEmpty())
        options << "claimname="_L1 + volume.source;
    if (!volume.storageClass.isEmpty())
        options << "storageclass="_L1 + volume.storageClass;
    options << "size="_L1 + volume.size << "path="_L1 + volume.mountPath;
    for (const auto &[mode, option] : accessOptions) {
        if (mode == volume.access && mode != AccessMode::OneNode)
            options << option;
    }
    if (volume.readOnly)
        options << u"ro"_s;
    return options.join(u',');
}

} // namespace

Result<Volume> parsePathVolume(const QString &text)
{
    const QStringList fields = text.split(u':');
    if (fields.size() < 2 || !isMode(fields.value(2)))
        return badInput(Tr::tr("Write “%1” as SOURCE:PATH, with :ro added for read-only.").arg(text));
    const QString server = text.section(u':', 3);
    return Volume{.kind = server.isEmpty() ? Volume::HostPath : Volume::Nfs,
                  .source = fields[0],
                  .mountPath = fields[1],
                  .readOnly = fields.value(2) == u"ro",
                  .server = server};
}

Result<Volume> parseShortClaim(const QString &text)
{
    const QStringList fields = text.split(u':');
    const bool isNew = fields.size() > 2 && !fields[1].isEmpty() && fields[1][0].isDigit();
    const qsizetype pathIndex = isNew ? 2 : 1;
    const QString mode = fields.value(pathIndex + 1);
    if (fields.size() <= pathIndex || fields.size() > pathIndex + 2 || !isMode(mode)) {
        return badInput(
            Tr::tr("Write “%1” as CLAIM:PATH, or CLASS:SIZE:PATH for a new claim, with :ro added for read-only.")
                .arg(text));
    }
    Volume volume{.mountPath = fields[pathIndex], .readOnly = mode == u"ro"};
    if (isNew) {
        volume.kind = Volume::NewClaim;
        volume.storageClass = fields[0];
        volume.size = fields[1];
    } else {
        volume.source = fields[0];
    }
    return volume;
}

Result<Volume> parseClaimOptions(const QString &text, Volume::Kind kind)
{
    Volume volume{.kind = kind};
    for (const QString &option : text.split(u',', Qt::SkipEmptyParts)) {
        const QString key = option.section(u'=', 0, 0).trimmed().toLower();
        const QString value = option.section(u'=', 1);
        if (key == u"claimname") {
            volume.source = value;
        } else if (key == u"path") {
            volume.mountPath = value;
        } else if (key == u"ro" && value.isEmpty()) {
            volume.readOnly = true;
        } else if (kind != Volume::NewClaim) {
            return badInput(Tr::tr("“%1” is not an option here. Use claimname=, path= and ro.").arg(option));
        } else if (!takeNewClaimOption(volume, key, value)) {
            return badInput(Tr::tr("“%1” is not an option here. Use claimname=, storageclass=, size=, path=, ro and "
                                   "accessmode-rwo, -rwm, -rom or -rwop.")
                                .arg(option));
        }
    }
    return volume;
}

QStringList volumeWords(const Volume &volume)
{
    const QString paths = volume.source + u':' + volume.mountPath;
    const QString mode = volume.readOnly ? u":ro"_s : QString();
    switch (volume.kind) {
    case Volume::Claim:
        return {u"--pvc"_s, paths + mode};
    case Volume::NewClaim:
        return {u"--new-pvc"_s, newClaimOptions(volume)};
    case Volume::HostPath:
        return {u"-v"_s, paths + mode};
    case Volume::Nfs:
        return {u"-v"_s, paths + (volume.readOnly ? ":ro:"_L1 : ":rw:"_L1) + volume.server};
    }
    Q_UNREACHABLE();
}

} // namespace gpuperch
