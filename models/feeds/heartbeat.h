#pragma once

#include "base/clock.h"
#include "base/result.h"

#include <optional>

namespace gpuperch {

class SetupChecks;

/// Notices within seconds that a cluster has stopped answering, by asking it something small again and again. A watch
/// cannot do that, since a frozen server looks like one on which nothing happens. It lives on the main thread, and the
/// cluster and the clock must outlive it.
class Heartbeat : public QObject
{
    Q_OBJECT

public:
    static constexpr std::chrono::seconds interval{4};

    Heartbeat(SetupChecks &cluster, std::chrono::seconds patience, Clock &clock = Clock::system());

    /// Returns whether the cluster has been asked for longer than `patience` without an answer. A refusal is an answer.
    [[nodiscard]] bool isMissing() const { return m_isMissing; }

signals:
    void changed();

private:
    void ask();
    void setMissing(bool isMissing);

    SetupChecks &m_cluster;
    const std::chrono::seconds m_patience;
    Timer m_lateness;
    Timer m_pause;
    bool m_isMissing = false;
    std::unique_ptr<QObject> m_request;
};

} // namespace gpuperch
