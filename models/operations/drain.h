#pragma once

#include "base/clock.h"
#include "models/domain/nodecontrol.h"

#include <QHash>
#include <QSet>

namespace gpuperch {

inline constexpr std::chrono::minutes usualDrainTimeout(5);

/// Cordons a node, evicts its pods and waits until they have gone. Destroying it stops that; the node stays cordoned,
/// and another Drain goes on from there. The interfaces and the clock must outlive it.
class Drain : public QObject
{
    Q_OBJECT

public:
    struct Request
    {
        QString node;
        QSet<QString> agreedLosses; ///< From DrainPlan::losses(). No other pod that needs consent is evicted.
        std::chrono::seconds timeout = usualDrainTimeout;
    };

    Drain(Nodes &nodes, NodeControl &control, Request request, QObject *parent, Clock &clock = Clock::system());

    /// `done` succeeds only when the node has no pods left but its own. Otherwise it says which are left, and why.
    void start(Callback<void> done);
    /// Returns, by uid, a sentence for each pod that is still on the node.
    [[nodiscard]] const QHash<QString, QString> &remaining() const { return m_remaining; }

signals:
    /// Emitted when remaining() has changed.
    void progressed();

private:
    void look();
    void evictEach(const QList<NodePod> &pods);
    void evict(const NodePod &pod, const Callback<void> &next);
    void concludeRound();
    void fail(const QString &cause);
    void finish(const Result<void> &outcome);

    Nodes &m_nodes;
    NodeControl &m_control;
    const Request m_request;
    Callback<void> m_done;
    QList<NodePod> m_pods;
    QHash<QString, QString> m_sentences;
    QHash<QString, QString> m_remaining;
    QSet<QString> m_seen;
    QSet<QString> m_givenUp;
    QSet<QString> m_evictedControllers;
    QString m_trouble; ///< Why the last look failed, if it did.
    Timer m_pause;
    Timer m_deadline;
    QObject *m_calls = new QObject(this);
};

} // namespace gpuperch
