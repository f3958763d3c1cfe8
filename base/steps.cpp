#include "base/steps.h"

#include <QTimer>

namespace gpuperch {

void Steps::add(Step step)
{
    m_steps.push_back(std::move(step));
}

void Steps::addUndo(Step step)
{
    m_undoSteps.push_back(std::move(step));
}

void Steps::cancel(const Error &reason)
{
    m_cancellation = reason;
}

// Each turn goes through the event loop, since some steps need no request and there may be thousands.
void Steps::run(const Callback<void> &done)
{
    QTimer::singleShot(0, this, [this, done] {
        if (m_cancellation) {
            done(failure(*m_cancellation));
        } else if (m_steps.empty()) {
            done({});
        } else {
            const Step step = std::move(m_steps.front());
            m_steps.pop_front();
            step([this, done](const Result<void> &outcome) { outcome ? run(done) : done(outcome); });
        }
    });
}

void Steps::undo(Error cause, const std::function<void(const Error &)> &done)
{
    QTimer::singleShot(0, this, [this, cause = std::move(cause), done] {
        if (m_undoSteps.empty()) {
            done(cause);
            return;
        }
        const Step step = std::move(m_undoSteps.back());
        m_undoSteps.pop_back();
        step([this, cause, done](const Result<void> &outcome) {
            Error reported = cause;
            if (!outcome)
                reported.message = (cause.message + u' ' + outcome.error().message).trimmed();
            undo(reported, done);
        });
    });
}

} // namespace gpuperch
