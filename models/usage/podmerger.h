#pragma once

#include "models/usage/usageevidence.h"

#include <QSet>

#include <map>

namespace gpuperch {

/// Joins what the ledger, a Prometheus and the cluster's jobs say about pods, so that each second of a pod counts once.
/// The ledger must outlive it.
class PodMerger
{
public:
    PodMerger(const UsageEvidence &evidence, Ledger &ledger);

    /// Returns the pods of one day in UTC. Ask for the days in order. The rows are valid until the next call.
    [[nodiscard]] const std::vector<PodDay> &podsOn(qint64 day);
    /// Returns the periods in which all pods of a team, or of all teams, were seen.
    [[nodiscard]] const QList<Observation> &observations() const { return m_observations; }

    /// Returns the number of an account, as in PodDay::account. The numbers count from 0.
    [[nodiscard]] qint64 numberOf(const UsageAccount &account);
    [[nodiscard]] const UsageAccount &accountAt(qint64 number) const { return m_accounts.at(number); }

private:
    struct KnownJob
    {
        qint64 job = 0;
        qint64 account = 0;
    };

    void addUse(const PodUse &use, const UsageEvidence &evidence, bool isSampled);
    void readLedger(qint64 day);
    void joinSamePods(const Period &day);
    void join(PodDay &pod, const PodDay &same);
    void matchSamplesToSuspensions();
    void trimSuspensions(const Period &day);
    [[nodiscard]] qint64 completed(qint64 account, qint64 other);

    Ledger &m_ledger;
    const QList<qint64> m_sources;
    QList<Observation> m_observations;
    QList<UsageAccount> m_accounts;
    std::map<std::tuple<QString, QString, QString>, qint64> m_numbers;
    QHash<qint64, qint64> m_numbersInLedger;
    QHash<qint64, std::vector<PodDay>> m_unstored; ///< By day.
    QSet<qint64> m_jobsWithRecord;                 ///< They carry a newer record of their suspensions than the ledger.
    QSet<qint64> m_jobsOnlySampled;                ///< A Prometheus knows them, and the cluster no longer does.
    QHash<qint64, KnownJob> m_jobsBySample;
    std::vector<PodDay> m_pods;
};

} // namespace gpuperch
