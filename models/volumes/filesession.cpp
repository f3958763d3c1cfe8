#include "models/volumes/filesession.h"

#include <QLocale>

namespace gpuperch {
namespace {

// Added to a byte from 0x80 up, this gives a character of the last private plane.
constexpr char32_t strayByteBase = 0x10fe00;

bool standsForByte(char32_t character)
{
    return character >= strayByteBase + 0x80 && character <= strayByteBase + 0xff;
}

QByteArray encodedName(const QString &name, const std::function<QByteArray(char)> &stray)
{
    QByteArray bytes;
    for (const char32_t character : name.toUcs4())
        bytes += standsForByte(character) ? stray(static_cast<char>(character - strayByteBase))
                                          : QStringView(QChar::fromUcs4(character)).toUtf8();
    return bytes;
}

} // namespace

QString TransferProgress::text() const
{
    return Tr::tr("%1 of about %2")
        .arg(QLocale().formattedDataSize(bytes), QLocale().formattedDataSize(std::max(bytes, expectedBytes)));
}

void TransferReport::add(const TransferReport &other)
{
    files += other.files;
    bytes += other.bytes;
    skipped += other.skipped;
    reasons += other.reasons;
    reasons.removeDuplicates();
    isOpenToAll |= other.isOpenToAll;
}

QString TransferReport::text() const
{
    const QString count = files == 1 ? Tr::tr("1 file") : Tr::tr("%1 files").arg(files);
    const QString copied = Tr::tr("Copied %1, %2.").arg(count, QLocale().formattedDataSize(bytes));
    return isOpenToAll ? Tr::tr("%1 No job uses this claim yet, so the copy is writable for any user.").arg(copied)
                       : copied;
}

QString TransferReport::omissionText() const
{
    return Tr::tr("Left out: %1. %2").arg(oneLine(skipped.join(u", "), 300), reasons.join(u' '));
}

Result<void> checkClaimPath(const QString &path)
{
    int depth = 0;
    for (const QString &part : path.split(u'/', Qt::SkipEmptyParts)) {
        depth += part == u".." ? -1 : part == u"." ? 0 : 1;
        if (depth < 0)
            return badInput(
                Tr::tr("%1 leads out of the claim. Paths on a claim start at its root.").arg(shownFileName(path)));
    }
    return {};
}

QString fileNameFrom(const QByteArray &bytes)
{
    QString name;
    for (qsizetype start = 0; start < bytes.size();) {
        const auto first = static_cast<uchar>(bytes[start]);
        const QByteArray sequence = bytes.mid(start, first < 0xc0 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4);
        const QString character = QString::fromUtf8(sequence);
        const bool isText = character.toUtf8() == sequence && !standsForByte(character.toUcs4().first());
        const char32_t stray = strayByteBase + first;
        name += isText ? character : QString::fromUcs4(&stray, 1);
        start += isText ? sequence.size() : 1;
    }
    return name;
}

QByteArray bytesOfFileName(const QString &name)
{
    return encodedName(name, [](char byte) { return QByteArray(1, byte); });
}

QString shownFileName(const QString &name)
{
    return QString::fromUtf8(
        encodedName(name, [](char byte) -> QByteArray { return "\\x" + QByteArray(1, byte).toHex(); }));
}

} // namespace gpuperch
