#pragma once

#include "models/usage/usageevidence.h"

#include <QDate>

namespace gpuperch {

enum class UsageKey { Team, Owner, Model, Day };

/// The GPU-hours of one group. Of the first four members, only those that the report is grouped by are set.
struct UsageLine
{
    QString team;
    QString owner;
    QString model;
    QDate day;
    int jobs = 0;
    double gpuHours = 0;
    double estimatedHours = 0;     ///< The part of `gpuHours` for jobs that ran, but whose pods nobody saw.
    int unknownJobs = 0;           ///< Jobs that may have had more time on a node than is known.
    double unknownHoursAtMost = 0; ///< The most hours that `unknownJobs` could add.
    double busyHours = 0;
    double idleHours = 0;
    double pricedHours = 0; ///< The part of `gpuHours` that `cost` is for.
    double cost = 0;
    std::optional<qint64> medianWait; ///< In seconds, from submission to the first node, of the jobs that started.
    std::optional<qint64> longestWait;
    double unobservedHours = 0; ///< For how long nobody watched this team on this day, or in the period.

    [[nodiscard]] bool hasReadings() const { return busyHours + idleHours > 0; }
    [[nodiscard]] double unmeasuredHours() const { return std::max(gpuHours - busyHours - idleHours, 0.0); }
    [[nodiscard]] double unpricedHours() const { return std::max(gpuHours - pricedHours, 0.0); }
};

struct UsageReport
{
    Period period;
    QList<UsageKey> keys;
    QList<UsageLine> lines; ///< Ordered by the keys.
    UsageLine total;
    QList<UsageLine> days; ///< Every day of the period, without jobs or waits.
    QList<Period> unobserved;
    QString currency;
    bool hasPrices = false;
    QStringList notes;   ///< As in UsageEvidence.
    QList<Error> faults; ///< Likewise, and the ledger's.
};

/// Adds up the evidence and the ledger at `path`. It blocks, and fails only if its thread is interrupted.
[[nodiscard]] Result<UsageReport> usageReportOf(const UsageEvidence &evidence, const QList<UsageKey> &keys,
                                                const QString &path = ledgerPath());

} // namespace gpuperch
