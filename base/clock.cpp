#include "base/clock.h"

#include <QDateTime>
#include <QTimer>

namespace gpuperch {

namespace {

class SystemClock final : public Clock
{
public:
    [[nodiscard]] std::chrono::milliseconds elapsed() const override
    {
        return duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now().time_since_epoch());
    }

    [[nodiscard]] qint64 secondsSinceEpoch() const override { return QDateTime::currentSecsSinceEpoch(); }

    // Unlike QTimer::singleShot(), a child leaves nothing behind when its owner goes.
    void callAfter(std::chrono::milliseconds delay, QObject *owner, std::function<void()> call) override
    {
        auto *timer = new QTimer(owner);
        timer->setSingleShot(true);
        timer->callOnTimeout([timer, call = std::move(call)] {
            timer->deleteLater();
            call();
        });
        timer->start(delay);
    }
};

} // namespace

Clock &Clock::system()
{
    static SystemClock clock;
    return clock;
}

void Timer::start(std::chrono::milliseconds delay)
{
    m_pending = std::make_unique<QObject>();
    m_clock.callAfter(delay, m_pending.get(), [this] {
        stop();
        // A copy, because the callback may destroy this timer.
        std::function{m_onTimeout}();
    });
}

} // namespace gpuperch
