#pragma once

#include "base/result.h"

#include <QTest>

namespace gpuperch::test {

/// Far longer than anything takes; it only turns a hang into a failure.
inline constexpr int patienceMs = 60'000;

/// Runs the event loop until `condition` holds, and returns whether it came to.
template <typename Condition>
[[nodiscard]] bool eventually(const Condition &condition, int pauseMs = 20, int limitMs = patienceMs)
{
    for (const QDeadlineTimer deadline(limitMs); !deadline.hasExpired(); QTest::qWait(pauseMs)) {
        if (condition())
            return true;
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
