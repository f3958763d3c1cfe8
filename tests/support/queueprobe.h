#pragma once

#include "tests/support/await.h"
#include "tests/support/process.h"

#include <QJsonArray>
#include <QJsonObject>

namespace gpuperch::test {

/// One queue of `gpuperch queues`; undefined if there is none.
[[nodiscard]] inline QJsonValue listedQueue(const QString &kind, const QString &name)
{
    for (const QJsonValue queue : runGpuperch("queues -o json").json()["queues"].toArray()) {
        if (queue["kind"] == kind && queue["name"] == name)
            return queue;
    }
    return QJsonValue::Undefined;
}

/// Waits until its waiters read `expected`, such as "1:first ?:second", and returns how they last read.
[[nodiscard]] inline QString lineWhen(const QString &kind, const QString &name, const QString &expected)
{
    QStringList line;
    const auto holds = [&] {
        line.clear();
        for (const QJsonValue waiter : listedQueue(kind, name)["waiting"].toArray())
            line.append((waiter["position"].isNull() ? "?" : QString::number(waiter["position"].toInt())) + ':'
                        + waiter["name"].toString());
        return line.join(' ') == expected;
    };
    std::ignore = eventually(holds, 200);
    return line.join(' ');
}

} // namespace gpuperch::test
