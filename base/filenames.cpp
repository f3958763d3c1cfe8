#include "base/filenames.h"

#include "base/text.h"

#include <QStringDecoder>

#include <functional>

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
