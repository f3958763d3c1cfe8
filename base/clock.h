#pragma once

#include <QObject>

#include <chrono>
#include <functional>
#include <memory>

namespace gpuperch {

/// Tells the time and runs things later. Code whose behaviour depends on time takes one, so that a test can pass a
/// clock that it moves forward instead of waiting.
class Clock
{
public:
    virtual ~Clock() = default;

    /// Returns the real clock, which any thread may use.
    [[nodiscard]] static Clock &system();

    /// Returns the time since some fixed moment. It never decreases.
    [[nodiscard]] virtual std::chrono::milliseconds elapsed() const = 0;
    [[nodiscard]] virtual qint64 secondsSinceEpoch() const = 0;
    /// Calls `call` once, from the event loop of the calling thread, unless `owner` has been destroyed by then.
    virtual void callAfter(std::chrono::milliseconds delay, QObject *owner, std::function<void()> call) = 0;
};

/// A single-shot timer on a Clock, which must outlive it. It works on the thread that starts it.
class Timer
{
public:
    Timer(Clock &clock, std::function<void()> onTimeout) : m_clock(clock), m_onTimeout(std::move(onTimeout)) {}
    Q_DISABLE_COPY_MOVE(Timer)
    ~Timer() = default;

    /// Restarts the timer if it is already running.
    void start(std::chrono::milliseconds delay);
    void stop() { m_pending.reset(); }
    [[nodiscard]] bool isActive() const { return m_pending != nullptr; }

private:
    Clock &m_clock;
    const std::function<void()> m_onTimeout;
    std::unique_ptr<QObject> m_pending;
};

} // namespace gpuperch
