#pragma once

#include "models/storage/preferences.h"

#include <QColor>

namespace gpuperch {

enum class Tone { Neutral, Good, Waiting, Bad };

/// The colours that custom painting needs; the style sheet has the rest.
struct Theme
{
    struct Tint
    {
        QColor text;
        QColor fill;
    };

    bool isDark = false;
    QColor text;
    QColor muted;
    QColor faint;
    QColor surface;
    QColor line;
    QColor selection;
    QColor accent;
    QColor focus;
    Tint neutral;
    Tint good;
    Tint waiting;
    Tint bad;

    [[nodiscard]] const Tint &tint(Tone tone) const;

    [[nodiscard]] static const Theme &current();
    /// Returns a colour by the name that the style sheet has for it.
    [[nodiscard]] QColor color(const QString &name) const;
    /// Restyles the whole application.
    static void apply(Appearance appearance);
    /// Sets what Appearance::System means from the next apply() on.
    static void setSystemDark(bool isDark);
};

[[nodiscard]] Tone toneOf(const Progress &progress);

} // namespace gpuperch
