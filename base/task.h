#pragma once

#include "base/result.h"

#include <QFutureWatcher>
#include <QPromise>
#include <QThread>

#include <memory>
#include <optional>

namespace gpuperch {

// Blocking work on another thread, under Callback's rule about owners.

/// Returns a callback that any thread may call once, and that passes its result to `done` on the thread of `owner`.
template <typename T>
[[nodiscard]] Callback<T> relayedTo(QObject *owner, Callback<T> done)
{
    const auto promise = std::make_shared<QPromise<void>>();
    const auto outcome = std::make_shared<Result<T>>(failure({Error::Cancelled}));
    auto *watcher = new QFutureWatcher<void>(owner);
    const auto report = [watcher, outcome, done = std::move(done)] {
        watcher->deleteLater();
        // Copies, because the callback may destroy the owner, and this function with it.
        Callback<T>{done}(*std::shared_ptr(outcome));
    };
    QObject::connect(watcher, &QFutureWatcherBase::finished, watcher, report, Qt::QueuedConnection);
    promise->start();
    watcher->setFuture(promise->future());
    return [promise, outcome](const Result<T> &result) {
        *outcome = result;
        promise->finish();
    };
}

/// Runs `work` on a thread of its own, and deletes itself when it has reported. Destroying its owner asks the thread to
/// stop and waits for that, so `work` should often call checkForInterruption().
template <typename T>
class Task final : public QThread
{
public:
    Task(QObject *owner, std::function<Result<T>()> work, Callback<T> done) : QThread(owner), m_work(std::move(work))
    {
        connect(this, &QThread::finished, this, [this, done = std::move(done)] {
            deleteLater();
            // Copies, because the callback may destroy the owner, and this object with it.
            Callback<T>{done}(Result<T>(*m_result));
        });
        start();
    }

    ~Task() override
    {
        requestInterruption();
        wait();
    }

    Q_DISABLE_COPY_MOVE(Task)

private:
    void run() override { m_result = m_work(); }

    const std::function<Result<T>()> m_work;
    std::optional<Result<T>> m_result;
};

/// Fails with Error::Cancelled if the calling thread has been asked to stop.
[[nodiscard]] inline Result<void> checkForInterruption()
{
    return QThread::currentThread()->isInterruptionRequested() ? failure({Error::Cancelled}) : Result<void>();
}

} // namespace gpuperch
