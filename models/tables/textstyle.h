#pragma once

#include <QtGlobal>

namespace gpuperch {

struct ControlSequence;

struct TextColor
{
    enum Kind : quint32 { Default, Indexed, Rgb };

    Kind kind : 8 = Default;
    quint32 value : 24 = 0; ///< One of a terminal's 256 colours, or 0xRRGGBB.

    [[nodiscard]] static TextColor indexed(int index);
    [[nodiscard]] static TextColor rgb(int red, int green, int blue);
    bool operator==(const TextColor &) const = default;
};

/// How a program asked for its text to look.
struct TextStyle
{
    TextColor foreground;
    TextColor background;
    bool isBold : 1 = false;
    bool isDim : 1 = false;
    bool isItalic : 1 = false;
    bool isUnderlined : 1 = false;
    bool isReversed : 1 = false;

    /// Applies `sequence`, which is ESC [ … m.
    void apply(const ControlSequence &sequence);
    bool operator==(const TextStyle &) const = default;
};

} // namespace gpuperch
