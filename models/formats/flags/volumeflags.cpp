#include "models/formats/flags/volumeflags.h"

#include "models/domain/optionlist.h"

#include <QRegularExpression>
#include <QUrl>

#include <array>

namespace gpuperch {
namespace {

using AccessOption = std::pair<AccessMode, QLatin1StringView>;
// Of several that are given, the last here wins.
constexpr std::array<AccessOption, 4> accessOptions{{
    {AccessMode::ManyReaders, "accessmode-rom"_L1},
    {AccessMode::OneNode, "accessmode-rwo"_L1},
    {AccessMode::ManyNodes, "accessmode-rwm"_L1},
    {AccessMode::OnePod, "accessmode-rwop"_L1},
}};

bool isMode(const QString &text)
{
    return text.isEmpty() || text == u"ro" || text == u"rw";
}

QString switchValue(bool isOn)
{
    return isOn ? u"true"_s : QString();
}

QString newClaimOptions(const Volume &volume)
{
    const auto *access = std::ranges::find(accessOptions, volume.access, &AccessOption::first);
    return optionListText({{u"claimname="_s, volume.source},
                           {u"storageclass="_s, volume.storageClass},
                           {u"size="_s, volume.size},
                           {u"path="_s, volume.mountPath},
                           {access->second, switchValue(volume.access != AccessMode::OneNode)},
                           {u"ephemeral"_s, switchValue(volume.isEphemeral)},
                           {u"ro"_s, switchValue(volume.readOnly)}});
}

QString redactedIfAny(const QString &password)
{
    return password.isEmpty() ? password : redactedPassword;
}

QString gitOptions(const Volume &volume)
{
    // What withLoginApart() could not tell from a path may still be a password.
    QString source = volume.source;
    if (const qsizetype scheme = source.indexOf("://"_L1), at = source.lastIndexOf(u'@'); scheme >= 0 && at > scheme)
        source.replace(scheme + 3, at - scheme - 3, redactedPassword);
    return optionListText({{u"source="_s, source},
                           {u"branch="_s, volume.branch},
                           {u"rev="_s, volume.revision},
                           {u"username="_s, volume.user},
                           {u"password="_s, redactedIfAny(volume.password)},
                           {u"target="_s, volume.mountPath},
                           {u"folder="_s, volume.folder},
                           {u"image="_s, volume.image},
                           {u"ro"_s, switchValue(volume.readOnly)}});
}

Result<OptionList> optionsIn(const QString &text, const QString &known)
{
    return OptionList::parse(text, known.split(u' '));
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
    QStringList known{u"claimname="_s, u"path="_s, u"ro"_s};
    if (kind == Volume::NewClaim) {
        known << u"size="_s << u"storageclass="_s << u"ephemeral"_s;
        std::ranges::transform(accessOptions, std::back_inserter(known), &AccessOption::second);
    }
    return OptionList::parse(text, known).map([kind](const OptionList &options) {
        Volume volume{.kind = kind,
                      .source = options.value(u"claimname"),
                      .mountPath = options.value(u"path"),
                      .readOnly = options.isOn(u"ro"),
                      .size = options.value(u"size"),
                      .storageClass = options.value(u"storageclass"),
                      .isEphemeral = options.isOn(u"ephemeral")};
        for (const auto &[mode, option] : accessOptions)
            volume.access = options.isOn(QString(option)) ? mode : volume.access;
        return volume;
    });
}

Result<Volume> parseSmbShare(const QString &text)
{
    return optionsIn(text, u"source= path= secret= ro"_s).map([](const OptionList &options) {
        return Volume{.kind = Volume::Smb,
                      .source = options.value(u"source"),
                      .mountPath = options.value(u"path"),
                      .readOnly = options.isOn(u"ro"),
                      .secret = options.value(u"secret")};
    });
}

Result<Volume> parseBucketMount(const QString &text)
{
    return optionsIn(text, u"bucket= target= url= key= secret= ro"_s).map([](const OptionList &options) {
        return Volume{.kind = Volume::Bucket,
                      .source = options.value(u"bucket"),
                      .mountPath = options.value(u"target"),
                      .readOnly = options.isOn(u"ro"),
                      .server = options.value(u"url"),
                      .user = options.value(u"key"),
                      .password = options.value(u"secret")};
    });
}

Result<Volume> parseGitSync(const QString &text)
{
    const QString known = u"source= branch= rev= username= password= target= folder= image= ro"_s;
    return optionsIn(text, known).map([](const OptionList &options) {
        const QString target = options.value(u"target");
        return withLoginApart({.kind = Volume::Git,
                               .source = options.value(u"source"),
                               .mountPath = target.isEmpty() ? u"/code"_s : target,
                               .readOnly = options.isOn(u"ro"),
                               .user = options.value(u"username"),
                               .password = options.value(u"password"),
                               .branch = options.value(u"branch"),
                               .revision = options.value(u"rev"),
                               .folder = options.value(u"folder"),
                               .image = options.value(u"image")});
    });
}

Volume withLoginApart(Volume volume)
{
    static const QRegularExpression withLogin(uR"(\A(https?://)([^/:]*)(?::([^/]*))?@([^@]*)\z)"_s);
    const QRegularExpressionMatch match = withLogin.match(volume.source);
    if (volume.kind != Volume::Git || !match.hasMatch())
        return volume;
    const auto decoded = [&match](int part) { return QUrl::fromPercentEncoding(match.captured(part).toUtf8()); };
    volume.source = match.captured(1) + match.captured(4);
    if (match.hasCaptured(3)) {
        volume.user = decoded(2);
        volume.password = decoded(3);
    } else {
        // Alone, it is a token unless a password is given apart.
        (volume.password.isEmpty() ? volume.password : volume.user) = decoded(2);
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
    case Volume::Smb:
        return {u"--smb"_s, optionListText({{u"source="_s, volume.source},
                                            {u"path="_s, volume.mountPath},
                                            {u"secret="_s, volume.secret},
                                            {u"ro"_s, switchValue(volume.readOnly)}})};
    case Volume::Bucket:
        return {u"--s3"_s, optionListText({{u"bucket="_s, volume.source},
                                           {u"url="_s, volume.server},
                                           {u"key="_s, volume.user},
                                           {u"secret="_s, redactedIfAny(volume.password)},
                                           {u"target="_s, volume.mountPath},
                                           {u"ro"_s, switchValue(volume.readOnly)}})};
    case Volume::Git:
        return {u"--git-sync"_s, gitOptions(withLoginApart(volume))};
    }
    Q_UNREACHABLE();
}

} // namespace gpuperch
