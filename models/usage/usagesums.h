#pragma once

#include "models/usage/usagereport.h"

#include <QSet>

#include <deque>
#include <map>

namespace gpuperch {

class PodMerger;

/// Adds time to the lines, the days and the total of a report. The evidence and the merger must outlive it.
class UsageSums
{
public:
    enum class Certainty { Known, Estimated, AtMost };

    UsageSums(const UsageEvidence &evidence, const PodMerger &pods, QList<UsageKey> keys);

    /// Adds a pod's time in `held`, which is all the time that its busy and idle seconds are for. It leaves out what is
    /// outside the report's period or team.
    void add(const PodDay &pod, const Period &held, Certainty certainty = Certainty::Known);
    /// Returns the periods in which nobody saw all the pods of `team`, or of all teams if it is empty.
    [[nodiscard]] const QList<Period> &gapsOf(const QString &team);
    /// Sets the report's lines, days and total.
    void finish(UsageReport &report);

private:
    struct Sum
    {
        UsageLine line;
        std::vector<std::pair<qint64, qint64>> jobsAndWaits;
        QSet<qint64> unknownJobs;
    };

    /// Where an account's time goes, and what it costs.
    struct Charge
    {
        bool isReported = false;
        std::optional<double> price;
        UsageLine group;
        QHash<qsizetype, Sum *> sums; ///< By day, or under 0 if the report is not grouped by day.
    };

    [[nodiscard]] Charge &chargeOf(qint64 account);
    [[nodiscard]] Sum &sumOf(Charge &charge, qsizetype day);
    [[nodiscard]] UsageLine finished(Sum &sum);

    const UsageEvidence &m_evidence;
    const PodMerger &m_pods;
    const QList<UsageKey> m_keys;
    const bool m_isByDay;
    std::vector<qint64> m_dayEnds;
    std::vector<Sum> m_days;
    std::deque<Charge> m_charges;
    std::map<QStringList, Sum> m_groups;
    Sum m_total;
    std::map<QString, QList<Period>> m_gaps;
};

} // namespace gpuperch
