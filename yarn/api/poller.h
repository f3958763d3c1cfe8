#pragma once

#include <QTimer>

#include <functional>

namespace gpuperch::yarn {

/// Repeats a round of requests, one round at a time, with a pause that grows while rounds fail. It works on the main
/// thread until it or its parent is destroyed.
class Poller : public QObject
{
public:
    /// A round calls `done` once, with whether it succeeded. `done` only schedules the next round; it destroys nothing.
    using Round = std::function<void(const std::function<void(bool)> &done)>;

    /// The first round starts from the event loop.
    Poller(std::chrono::seconds pause, Round round, QObject *parent);

    /// Starts the next round as soon as none is running. Call it when something has changed.
    void pollSoon();

private:
    const std::chrono::seconds m_usualPause;
    std::chrono::seconds m_pause;
    QTimer m_timer;
    bool m_isHurried = false;
};

} // namespace gpuperch::yarn
