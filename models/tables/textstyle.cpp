#include "models/tables/textstyle.h"

#include "base/escapeparser.h"

namespace gpuperch {
namespace {

enum ExtendedColor { Foreground = 38, Background = 48, Underline = 58 };

quint32 channelOf(int value)
{
    return static_cast<quint32>(qBound(0, value, 255));
}

qsizetype subparameterCount(const ControlSequence &sequence, qsizetype index)
{
    qsizetype count = 0;
    while (sequence.parameters.value(index + count + 1).isSubparameter)
        ++count;
    return count;
}

/// Reads "38;5;N", "38;2;R;G;B" or their forms with colons. Returns how many parameters follow the first.
qsizetype readExtendedColor(const ControlSequence &sequence, qsizetype index, TextColor &color)
{
    const qsizetype subparameters = subparameterCount(sequence, index);
    if (sequence.at(index + 1) == 5) {
        color = TextColor::indexed(sequence.at(index + 2));
        return qMax(subparameters, qsizetype{2});
    }
    if (sequence.at(index + 1) == 2) {
        const bool namesColorSpace = subparameters > 4;
        const qsizetype red = index + (namesColorSpace ? 3 : 2);
        color = TextColor::rgb(sequence.at(red), sequence.at(red + 1), sequence.at(red + 2));
        return qMax(subparameters, qsizetype{4});
    }
    return subparameters;
}

void applyCode(TextStyle &style, int code)
{
    if (code == 0)
        style = {};
    else if (code == 1)
        style.isBold = true;
    else if (code == 2)
        style.isDim = true;
    else if (code == 22)
        style.isBold = style.isDim = false;
    else if (code == 3 || code == 23)
        style.isItalic = code == 3;
    else if (code == 4 || code == 24)
        style.isUnderlined = code == 4;
    else if (code == 7 || code == 27)
        style.isReversed = code == 7;
    else if (code == 39)
        style.foreground = {};
    else if (code == 49)
        style.background = {};
    else if (code % 10 < 8 && (code / 10 == 3 || code / 10 == 9))
        style.foreground = TextColor::indexed(code % 10 + (code >= 90 ? 8 : 0));
    else if (code % 10 < 8 && (code / 10 == 4 || code / 10 == 10))
        style.background = TextColor::indexed(code % 10 + (code >= 100 ? 8 : 0));
}

} // namespace

TextColor TextColor::indexed(int index)
{
    return {Indexed, channelOf(index)};
}

TextColor TextColor::rgb(int red, int green, int blue)
{
    return {Rgb, channelOf(red) << 16 | channelOf(green) << 8 | channelOf(blue)};
}

void TextStyle::apply(const ControlSequence &sequence)
{
    for (qsizetype index = 0; index < sequence.parameters.size(); ++index) {
        const int code = sequence.at(index);
        if (code == Foreground || code == Background || code == Underline) {
            TextColor unused;
            index += readExtendedColor(sequence, index,
                                       code == Foreground   ? foreground
                                       : code == Background ? background
                                                            : unused);
        } else {
            const qsizetype subparameters = subparameterCount(sequence, index);
            const bool endsUnderline = code == 4 && subparameters > 0 && sequence.at(index + 1) == 0;
            applyCode(*this, endsUnderline ? 24 : code);
            index += subparameters;
        }
    }
}

} // namespace gpuperch
