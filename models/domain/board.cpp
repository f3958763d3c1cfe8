#include "models/domain/board.h"

#include "base/text.h"
#include "models/domain/names.h"

#include <QRandomGenerator>
#include <QRegularExpression>

namespace gpuperch {

QString Board::stateName() const
{
    return progress.state == JobState::Suspended ? u"Stopped"_s : nameOf(progress.state);
}

Result<BoardSource> BoardSource::parse(const QString &text)
{
    if (const QString fault = logDirTextFault(text); !fault.isEmpty())
        return badInput(fault);
    if (isBucketUrl(text))
        return BoardSource{.kind = Bucket, .name = text, .run = text.section(u'/', -1, -1, QString::SectionSkipEmpty)};
    if (!text.startsWith("pvc/"_L1))
        return BoardSource{.name = text, .run = text};

    BoardSource source{Claim, text.section(u':', 0, 0).sliced(4), text.section(u':', 1)};
    if (!isObjectName(source.name) || source.path.split(u'/').contains(u".."))
        return badInput(Tr::tr("Write “%1” as pvc/CLAIM or pvc/CLAIM:PATH, with no “..” in the path.").arg(text));
    source.run = (source.name + u'/' + source.path).split(u'/', Qt::SkipEmptyParts).join(u'-');
    return source;
}

QString BoardSource::text() const
{
    if (kind == Job || kind == Bucket)
        return name;
    return kind == Claim ? "pvc/"_L1 + name + (path.isEmpty() ? path : u':' + path)
                         : u"volume://%1/%2"_s.arg(name, path);
}

Result<Sharing> Sharing::checked() const
{
    static const QRegularExpression plainPath(uR"(\A(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)+\z)"_s);
    Sharing checked = *this;
    if (!prefix.isEmpty())
        checked.prefix = u'/' + prefix.split(u'/', Qt::SkipEmptyParts).join(u'/');
    if (!prefix.isEmpty() && !plainPath.match(checked.prefix).hasMatch())
        return badInput(
            Tr::tr("“%1” cannot be a prefix. Use letters, digits and hyphens, as in /boards/vision.").arg(prefix));
    checked.host = host.toLower();
    if (!host.isEmpty() && !isObjectName(checked.host))
        return badInput(Tr::tr("“%1” is not a host name. Write it like boards.example, with no http://.").arg(host));
    if (!host.isEmpty() && way != Ingress && way != Traefik)
        return badInput(Tr::tr("A host name needs an Ingress or Traefik."));
    if (!ingressClass.isEmpty() && (way != Ingress || !isObjectName(ingressClass)))
        return badInput(Tr::tr("An ingress class is a name such as nginx, and needs an Ingress."));
    return checked;
}

QString Sharing::audience() const
{
    return prefix.isEmpty()
               ? Tr::tr("The address contains a secret. Whoever you give it to can read these logs.")
               : Tr::tr("TensorBoard has no login: whoever can reach this fixed address can read these logs.");
}

QString publicPrefixFor(const QString &boardName)
{
    return "/tfboard-"_L1 + boardName;
}

QString newPathSecret()
{
    std::array<quint32, 4> bits{};
    QRandomGenerator::system()->generate(bits.begin(), bits.end());
    return QString::fromLatin1(QByteArray(reinterpret_cast<const char *>(bits.data()), sizeof bits).toHex());
}

QString logDirTextFault(const QString &logDir)
{
    if (logDir.contains("://"_L1) && !isBucketUrl(logDir))
        return Tr::tr(
            "TensorBoard cannot read that URL. Use s3://BUCKET/PATH, gs://BUCKET/PATH or a path on a volume.");
    if (logDir.contains(u'$') || logDir.startsWith(u'~'))
        return Tr::tr("%1 has a $ or ~, which would not be expanded. Spell the path out.").arg(logDir);
    if (oneLine(logDir, 4096) != logDir)
        return Tr::tr("The logs directory must be one line of at most 4096 characters.");
    return {};
}

} // namespace gpuperch
