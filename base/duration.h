#pragma once

#include <QString>

#include <chrono>
#include <optional>

namespace gpuperch {

/// Reads "90m", "1h30m", "2d" or "1.5 h". A bare number is refused, since its unit would be a guess.
[[nodiscard]] std::optional<std::chrono::seconds> parseDuration(const QString &text);

/// "42 s", "12 m", "2 h 14 m", "3 d 4 h".
[[nodiscard]] QString durationText(std::chrono::seconds duration);

/// "90m" or "2d": what parseDuration() reads back unchanged.
[[nodiscard]] QString exactDurationText(std::chrono::seconds duration);

/// The time since a moment in seconds since the epoch, likewise.
[[nodiscard]] QString ageText(qint64 since);

} // namespace gpuperch
