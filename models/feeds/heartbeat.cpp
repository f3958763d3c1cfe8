#include "models/feeds/heartbeat.h"

#include "models/domain/setupchecks.h"

namespace gpuperch {

Heartbeat::Heartbeat(SetupChecks &cluster, std::chrono::seconds patience, Clock &clock)
    : m_cluster(cluster),
      m_patience(patience),
      m_lateness(clock, [this] { setMissing(true); }),
      m_pause(clock, [this] { ask(); })
{
    ask();
}

void Heartbeat::ask()
{
    m_request = std::make_unique<QObject>();
    // The time runs on through failed attempts, so that a single dropped connection is not taken for an outage.
    if (!m_lateness.isActive())
        m_lateness.start(m_patience);
    m_cluster.ping(m_request.get(), [this](const Result<void> &answer) {
        if (answer || answer.error().kind != Error::Unreachable) {
            m_lateness.stop();
            m_pause.start(interval);
            setMissing(false);
        } else {
            m_pause.start(interval / 2);
        }
    });
}

void Heartbeat::setMissing(bool isMissing)
{
    if (std::exchange(m_isMissing, isMissing) != isMissing)
        emit changed();
}

} // namespace gpuperch
