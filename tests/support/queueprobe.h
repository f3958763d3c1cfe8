#pragma once

#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

namespace gpuperch::test {

/// One queue of `gpuperch queues`; undefined if there is none. `name` may start with its namespace and a slash.
[[nodiscard]] inline Json listedQueue(const QString &kind, const QString &name)
{
    for (const Json &queue : arrayAt(runGpuperch("queues -o json").json(), "queues")) {
        if (valueAt(queue, "kind") == kind
            && (valueAt(queue, "name") == name || name == textAt(queue, "namespace") + '/' + textAt(queue, "name")))
            return queue;
    }
    return Json();
}

/// Waits until its waiters read `expected`, such as "1:first ?:second", and returns how they last read.
[[nodiscard]] inline QString lineWhen(const QString &kind, const QString &name, const QString &expected)
{
    QStringList line;
    const auto holds = [&] {
        line.clear();
        for (const Json &waiter : arrayAt(listedQueue(kind, name), "waiting"))
            line.append((isNullAt(waiter, "position") ? "?" : QString::number(asInt(valueAt(waiter, "position")))) + ':'
                        + textAt(waiter, "name"));
        return line.join(' ') == expected;
    };
    std::ignore = eventually(holds, 200);
    return line.join(' ');
}

/// Runs a `quota set`, and returns what it foresees for the waiting jobs, such as "first:Starts second:StillWaits".
[[nodiscard]] inline QString quotaOutcomes(const QString &line)
{
    const Outcome outcome = runGpuperch(line + " -o json");
    QStringList outcomes;
    for (const Json &waiter : arrayAt(outcome.json(), "waiting"))
        outcomes.append(textAt(waiter, "name") + ':' + textAt(waiter, "outcome"));
    return outcome.status == 0 ? outcomes.join(' ') : outcome.err;
}

} // namespace gpuperch::test
