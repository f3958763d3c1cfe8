#include "widgets/console/ansipalette.h"

#include "widgets/look/theme.h"

#include <array>
#include <cmath>

namespace gpuperch {
namespace {

constexpr float leastContrast = 3.5F;
/// Black and white stand out equally against this.
constexpr float middleBrightness = 0.23F;

QColor indexedColor(int index, bool isDark)
{
    // Black, red, green, yellow, blue, magenta, cyan and white, and then the bright ones.
    static constexpr std::array<QRgb, 16> light{0x1b2230, 0xc02b2b, 0x17803f, 0x9a6700, 0x2456d6, 0x9333b8,
                                                0x0b7c8c, 0xd7dbe3, 0x5f6a80, 0xdc3d3d, 0x1f9a4d, 0xb57b00,
                                                0x3b6ef0, 0xac4bd2, 0x1094a6, 0xffffff};
    static constexpr std::array<QRgb, 16> dark{0x15181e, 0xf47c76, 0x5fcf8c, 0xe5b653, 0x7ba2ff, 0xd08ff0,
                                               0x56c8d8, 0xc9cfdb, 0x7b8496, 0xff9a94, 0x86e6ac, 0xf7d387,
                                               0x9db8ff, 0xe0aef8, 0x85dfeb, 0xffffff};
    if (index < 16)
        return QColor::fromRgb((isDark ? dark : light).at(index));
    if (index >= 232) {
        const int grey = 8 + (index - 232) * 10;
        return {grey, grey, grey};
    }
    const auto level = [cube = index - 16](int step) { return cube / step % 6 == 0 ? 0 : 55 + cube / step % 6 * 40; };
    return {level(36), level(6), level(1)};
}

QColor resolved(TextColor color, const QColor &byDefault, bool isDark)
{
    if (color.kind == TextColor::Default)
        return byDefault;
    return color.kind == TextColor::Rgb ? QColor::fromRgb(color.value) : indexedColor(color.value, isDark);
}

/// Relative luminance with WCAG's allowance for glare, so that the ratio of two is their contrast.
float brightnessOf(const QColor &color)
{
    const auto linear = [](float channel) { return std::pow(channel, 2.2F); };
    return 0.05F + 0.2126F * linear(color.redF()) + 0.7152F * linear(color.greenF()) + 0.0722F * linear(color.blueF());
}

QColor readableOn(const QColor &fill, QColor text)
{
    const float ground = brightnessOf(fill);
    const QColor farthest = ground > middleBrightness ? Qt::black : Qt::white;
    for (int step = 0; step < 20; ++step) {
        const float ink = brightnessOf(text);
        if (qMax(ink, ground) / qMin(ink, ground) >= leastContrast)
            break;
        text = blend(text, farthest, 0.12F);
    }
    return text;
}

} // namespace

CellColors colorsOf(const TextStyle &style, const QColor &highlight)
{
    const Theme &theme = Theme::current();
    QColor text = resolved(style.foreground, theme.text, theme.isDark);
    QColor fill = resolved(style.background, theme.surface, theme.isDark);
    if (highlight.isValid())
        fill = highlight;
    else if (style.isReversed)
        std::swap(text, fill);
    if (text == theme.text && (brightnessOf(fill) > middleBrightness) == theme.isDark)
        text = theme.surface;
    return {readableOn(fill, style.isDim ? blend(text, fill, 0.38F) : text), fill};
}

QColor blend(const QColor &color, const QColor &other, float share)
{
    return QColor::fromRgbF(std::lerp(color.redF(), other.redF(), share),
                            std::lerp(color.greenF(), other.greenF(), share),
                            std::lerp(color.blueF(), other.blueF(), share));
}

} // namespace gpuperch
