#pragma once

#include "base/result.h"
#include "models/domain/usagehistory.h"

#include <QDate>

#include <map>

// Days and months are those of this computer's time zone.

namespace gpuperch {

/// Reads a moment, a day or a month as people write it, such as "2026-11-30 09:00", "30 Nov", "yesterday" or
/// "November 2026". Without a year it is the latest that has begun. A moment is an empty period.
[[nodiscard]] Result<Period> parseCalendarPeriod(const QString &text, QDate today);
/// Reads a month. It also takes "this" and "last".
[[nodiscard]] Result<Period> parseMonth(const QString &text, QDate today);
/// Checks a report's period, and ends it at `now` if `to` is later or absent.
[[nodiscard]] Result<Period> reportPeriodOf(qint64 from, std::optional<qint64> to, qint64 now);

[[nodiscard]] Period periodOfDays(QDate first, QDate last);
[[nodiscard]] QDate dateAt(qint64 seconds);
/// Returns a text such as "1 Nov 2026 to 30 Nov 2026", with the time of day where it is not midnight.
[[nodiscard]] QString periodText(const Period &period);

/// Returns the parts of `whole` that none of `covered` holds, in order.
[[nodiscard]] QList<Period> gapsIn(const Period &whole, QList<Period> covered);
/// Returns how much of `period` lies in `parts`, which do not overlap.
[[nodiscard]] qint64 secondsIn(const QList<Period> &parts, const Period &period);
/// Adds up `changes`, which are by time, and calls `take` for each stretch in which their sum is above 0.
void forEachLevel(const std::map<qint64, double> &changes, const std::function<void(const Period &, double)> &take);

} // namespace gpuperch
