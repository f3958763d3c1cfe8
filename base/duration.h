#pragma once

#include <QString>

#include <chrono>
#include <optional>

namespace gpuperch {

/// Reads "90m", "1h30m", "2d" or "1.5 h". A bare number is refused, since its unit would be a guess.
[[nodiscard]] std::optional<std::chrono::seconds> parseDuration(const QString &text);

/// Formats a duration as "42 s", "12 m", "2 h 14 m" or "3 d 4 h".
[[nodiscard]] QString durationText(std::chrono::seconds duration);

/// Formats a duration as "90m" or "2d", which parseDuration() reads back unchanged.
[[nodiscard]] QString exactDurationText(std::chrono::seconds duration);

/// Returns the durationText() of the time that has passed since `since`, which is in seconds since the epoch.
[[nodiscard]] QString ageText(qint64 since);

} // namespace gpuperch
