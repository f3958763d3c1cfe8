#pragma once

#include "k8s/api/apireader.h"
#include "k8s/objects/records.h"
#include "models/rules/diagnosis/logrules.h"

#include <QTimer>

namespace gpuperch::k8s {

/// Fetches the last lines of the container that failed, or else of the main one; at most 64 KiB.
void fetchLogTail(ApiReader &reader, const QString &nameSpace, const QString &pod, const QList<Container> &containers,
                  int lines, QObject *owner, const Callback<QByteArray> &done);

/// Reads the logs of failed pods to find out why they failed. It reads only the newest few of those that are asked for
/// together, so that a list with thousands of old failures costs little. A JobIndex owns it, on the worker's thread.
class FailureLogs
{
public:
    /// `onRead` is called with a pod's uid after its log is read, or with an empty string when the wait times out.
    FailureLogs(ApiReader &reader, std::function<void(const QString &)> onRead);

    /// Returns what the pod's log says, which is empty until readWanted() has read it.
    [[nodiscard]] LogFinding of(const PodRecord &pod);
    void readWanted();
    void forget(const QString &podUid) { m_entries.remove(podUid); }
    /// Returns whether logs are still awaited. This times out soon, because a node that is gone never answers.
    [[nodiscard]] bool isWorthWaitingFor() const { return m_patience.isActive(); }

private:
    struct Entry
    {
        qint64 failedAt = -1;
        LogFinding finding;
    };

    ApiReader &m_reader;
    const std::function<void(const QString &)> m_onRead;
    QHash<QString, Entry> m_entries;
    std::vector<PodRecord> m_wanted;
    int m_outstanding = 0;
    QTimer m_patience;
};

} // namespace gpuperch::k8s
