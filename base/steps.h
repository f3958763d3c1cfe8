#pragma once

#include "base/result.h"

#include <QObject>

#include <deque>

namespace gpuperch {

/// Runs asynchronous steps in turn and stops at the first that fails. It is the one way to sequence calls: a step may
/// add further steps, and say how to undo what it has done. It works on the thread that it lives in, and destroying it
/// or its parent abandons the remaining steps.
class Steps : public QObject
{
public:
    /// Starts something, and calls `next` once with its outcome.
    using Step = std::function<void(const Callback<void> &next)>;

    using QObject::QObject;

    void add(Step step);
    /// Registers a step for undo(), which takes the latest first.
    void addUndo(Step step);
    /// Makes run() fail with `reason`, once the step that is under way has ended.
    void cancel(const Error &reason = {Error::Cancelled});
    [[nodiscard]] bool isCancelled() const { return m_cancellation.has_value(); }

    /// Runs the steps that have been added, from the event loop. It may be called again after it has reported.
    void run(const Callback<void> &done);
    /// Runs all the undo steps, even if some fail. `done` receives `cause`, with the messages of those that failed.
    void undo(Error cause, const std::function<void(const Error &)> &done);

private:
    std::deque<Step> m_steps;
    std::vector<Step> m_undoSteps;
    std::optional<Error> m_cancellation;
};

/// Calls `act(item, next)` for one item after another, up to the first that fails.
template <typename Item, typename Act>
void forEachInTurn(const QList<Item> &items, QObject *owner, const Act &act, const Callback<void> &done)
{
    auto *steps = new Steps(owner);
    for (const Item &item : items)
        steps->add(std::bind_front(act, item));
    steps->run([steps, done](const Result<void> &outcome) {
        steps->deleteLater();
        done(outcome);
    });
}

} // namespace gpuperch
