#include "base/text.h"

#include <QStringDecoder>

namespace gpuperch {

QString gpuCountText(double gpus)
{
    return gpus == 1 ? Tr::tr("1 GPU") : Tr::tr("%1 GPUs").arg(gpus);
}

QString oneLine(const QString &text, qsizetype maxLength)
{
    QString line = text.size() > maxLength ? text.first(maxLength - 1) + u'…' : text;
    if (std::ranges::any_of(std::as_const(line), isControl))
        std::ranges::replace_if(line, isControl, QChar(u' '));
    return line;
}

QString firstLinesOf(const QStringList &lines, qsizetype count)
{
    const QString shown = lines.mid(0, count).join(u'\n');
    return lines.size() > count ? shown + u'\n' + Tr::tr("And %1 more.").arg(lines.size() - count) : shown;
}

QString textFromUtf8(QByteArrayView bytes)
{
    return QStringDecoder(QStringDecoder::Utf8,
                          QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom)(bytes);
}

} // namespace gpuperch
