#pragma once

#include "base/result.h"

#include <QElapsedTimer>
#include <QTest>

namespace gpuperch::test {

/// Far longer than anything takes; it only turns a hang into a failure.
inline constexpr int patienceMs = 120'000;

/// Runs the event loop until `condition` holds, and returns whether it came to.
template <typename Condition>
[[nodiscard]] bool eventually(const Condition &condition, int pauseMs = 20, int limitMs = patienceMs)
{
    for (const QDeadlineTimer deadline(limitMs); !deadline.hasExpired();) {
        QElapsedTimer cost;
        cost.start();
        if (condition())
            return true;
        // A condition that starts a program would otherwise take a core from the pods that it is waiting for.
        QTest::qWait(std::max(pauseMs, static_cast<int>(std::min<qint64>(5 * cost.elapsed(), 1000))));
    }
    return false;
}

/// The result of an asynchronous call: `start(owner, done)`.
template <typename T, typename Start>
[[nodiscard]] Result<T> await(const Start &start)
{
    std::optional<Result<T>> outcome;
    QObject owner;
    start(&owner, Callback<T>([&outcome](const Result<T> &result) { outcome.emplace(result); }));
    if (!eventually([&outcome] { return outcome.has_value(); }))
        return failure({Error::Cancelled, "The call never ended."});
    return *outcome;
}

/// Empty for a success.
template <typename T>
[[nodiscard]] QString errorOf(const Result<T> &result)
{
    return result ? QString() : result.error().message;
}

} // namespace gpuperch::test
