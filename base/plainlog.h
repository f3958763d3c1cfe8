#pragma once

#include <QString>

namespace gpuperch {

inline constexpr qsizetype maxSavedLogBytes = 64 * 1024;

/// Returns roughly what a terminal would be left showing: no escapes, no control characters except tabs and line ends,
/// and only the last redraw of each line. Keeps only the end, of at most `maxBytes` in UTF-8.
[[nodiscard]] QString plainLog(const QByteArray &output, qsizetype maxBytes = maxSavedLogBytes);

} // namespace gpuperch
