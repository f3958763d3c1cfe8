#pragma once

#include "models/result.h"

#include <QObject>
#include <QTimer>

#include <deque>

namespace gpuperch::k8s {

/// Runs asynchronous steps in turn, up to the first that fails. A step may add more.
class Steps : public QObject
{
public:
    using Step = std::function<void(const Callback<void> &done)>;

    void add(Step step) { m_steps.push_back(std::move(step)); }
    /// Takes effect between two steps.
    void cancel() { m_isCancelled = true; }
    [[nodiscard]] bool isCancelled() const { return m_isCancelled; }

    // Through the event loop, since some steps need no request and there may be thousands.
    void run(const Callback<void> &done)
    {
        QTimer::singleShot(0, this, [this, done] {
            if (m_isCancelled) {
                done(failure({Error::Cancelled, Tr::tr("The submission was interrupted.")}));
            } else if (m_steps.empty()) {
                done({});
            } else {
                const Step step = std::move(m_steps.front());
                m_steps.pop_front();
                step([this, done](const Result<void> &outcome) { outcome ? run(done) : done(outcome); });
            }
        });
    }

private:
    std::deque<Step> m_steps;
    bool m_isCancelled = false;
};

} // namespace gpuperch::k8s
