#pragma once

#include "k8s/api/apireader.h"
#include "k8s/objects/records.h"
#include "models/rules/diagnosis/logrules.h"

#include <QTimer>

namespace gpuperch::k8s {

/// The last lines of the container that failed, or else of the main one; at most 64 KiB.
void fetchLogTail(ApiReader &reader, const QString &nameSpace, const QString &pod, const QList<Container> &containers,
                  int lines, QObject *owner, const Callback<QByteArray> &done);

/// What the logs of failed pods say. It reads only the newest few of those that are asked for together, so that a
/// list with thousands of old failures costs little.
class FailureLogs
{
public:
    /// `onRead` gets the pod's uid, or nothing when the wait has been given up.
    FailureLogs(ApiReader &reader, std::function<void(const QString &)> onRead);

    /// Empty until it has been read.
    [[nodiscard]] LogFinding of(const PodRecord &pod);
    void readWanted();
    void forget(const QString &podUid) { m_entries.remove(podUid); }
    /// A node that is gone never answers, so this does not stay true for long.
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
