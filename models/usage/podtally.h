#pragma once

#include "models/domain/utilisation.h"
#include "models/feeds/jobstore.h"
#include "models/usage/ledger.h"

#include <QSet>

namespace gpuperch {

/// Turns the changes of a job list into entries for the ledger. It keeps the pods that are on a node, and whatever has
/// ended since the last entry. Its work for a change depends only on the job that changed.
class PodTally
{
public:
    /// Notes a change. `seenUntil` is the last time at which the job was known to be as it was before the change.
    void note(const JobChange &change, qint64 seenUntil, qint64 now);
    /// Ends every pod at `seenUntil`.
    void endAll(qint64 seenUntil);
    /// Takes each reading to hold since the one before it, unless that was too long ago.
    void note(const Utilisation &utilisation);

    [[nodiscard]] qsizetype runningCount() const { return m_running.size(); }
    [[nodiscard]] bool hasEnded() const { return !m_ended.isEmpty(); }
    /// Returns the teams of which a pod has been seen.
    [[nodiscard]] const QSet<QString> &teams() const { return m_teams; }

    /// Returns the pods that have ended since the last call.
    [[nodiscard]] QList<PodUse> takeEnded() { return std::exchange(m_ended, {}); }
    /// Returns the pods that are on a node, as far as `seenUntil`, with their readings since the last call.
    [[nodiscard]] QList<PodUse> takeRunning(qint64 seenUntil);

private:
    using TeamAndPod = std::pair<QString, QString>;

    void end(PodUse use, qint64 at);

    QHash<TeamAndPod, PodUse> m_running;
    QList<PodUse> m_ended;
    QSet<QString> m_teams;
    qint64 m_readAt = 0;
};

} // namespace gpuperch
