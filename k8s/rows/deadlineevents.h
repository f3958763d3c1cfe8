#pragma once

#include "k8s/api/apireader.h"
#include "models/domain/job.h"

#include <QHash>

namespace gpuperch::k8s {

/// Finds out whether a job that reached its time limit ever had a node. Its pods are deleted either way, so only their
/// events tell, for as long as the cluster keeps those. A JobIndex owns it, on the worker's thread.
class DeadlineEvents
{
public:
    /// `onRead` is called with a job's id once its events have been read.
    DeadlineEvents(ApiReader &reader, std::function<void(const QString &)> onRead)
        : m_reader(reader), m_onRead(std::move(onRead))
    {
    }

    /// Returns `row` with what its events say. The first call for a job starts reading them.
    [[nodiscard]] Job explained(Job row);
    void forget(const QString &id) { m_verdicts.remove(id); }
    [[nodiscard]] bool isReading() const { return m_isReading; }

private:
    struct Verdict
    {
        PastUse::Placement placement = {};
        qint64 scheduledAt = 0;
        QString problem;
    };

    void readNext();
    void readPods(const JobRef &job, QStringList pods, Verdict verdict);
    void conclude(const QString &id, const Verdict &verdict);

    ApiReader &m_reader;
    const std::function<void(const QString &)> m_onRead;
    QHash<QString, Verdict> m_verdicts;
    QList<JobRef> m_wanted;
    bool m_isReading = false;
    QObject m_requests;
};

} // namespace gpuperch::k8s
