#pragma once

#include <QString>

namespace gpuperch {

inline constexpr qsizetype maxSavedLogBytes = 64 * 1024;

/// What a terminal would be left showing, near enough: no escapes or control characters but tabs and line ends, and
/// only the last redraw of a line. Only the end is kept, of at most `maxBytes` in UTF-8.
[[nodiscard]] QString plainLog(const QByteArray &output, qsizetype maxBytes = maxSavedLogBytes);

} // namespace gpuperch
