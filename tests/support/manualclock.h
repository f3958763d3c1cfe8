#pragma once

#include "base/clock.h"

#include <QPointer>

#include <map>

namespace gpuperch::test {

/// A clock that stands still until it is moved forward.
class ManualClock final : public Clock
{
public:
    [[nodiscard]] std::chrono::milliseconds elapsed() const override { return m_now; }
    [[nodiscard]] qint64 secondsSinceEpoch() const override { return 1'800'000'000 + m_now.count() / 1000; }

    void callAfter(std::chrono::milliseconds delay, QObject *owner, std::function<void()> call) override
    {
        m_due.emplace(m_now + delay, std::pair(QPointer(owner), std::move(call)));
    }

    /// Makes the calls that fall due on the way, in their order.
    void advance(std::chrono::milliseconds span)
    {
        const std::chrono::milliseconds end = m_now + span;
        while (!m_due.empty() && m_due.begin()->first <= end) {
            const auto due = m_due.extract(m_due.begin());
            m_now = due.key();
            if (const auto &[owner, call] = due.mapped(); owner)
                call();
        }
        m_now = end;
    }

private:
    std::chrono::milliseconds m_now{};
    std::multimap<std::chrono::milliseconds, std::pair<QPointer<QObject>, std::function<void()>>> m_due;
};

} // namespace gpuperch::test
