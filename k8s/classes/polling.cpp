#include "k8s/classes/polling.h"

#include "base/clock.h"

namespace gpuperch::k8s {

namespace {

using std::chrono::milliseconds;

void pollAfter(milliseconds pause, const PollRound &round, milliseconds deadline, QObject *owner,
               const Callback<void> &done)
{
    round([=](const Result<QString> &awaited) {
        if (!awaited || awaited->isEmpty())
            done(awaited.map([](const QString &) {}));
        else if (Clock::system().elapsed() >= deadline)
            done(failure({Error::Refused, *awaited}));
        else
            Clock::system().callAfter(pause, owner, [=] {
                pollAfter(std::min(2 * pause, milliseconds(2000)), round, deadline, owner, done);
            });
    });
}

} // namespace

void pollUntilSettled(const PollRound &round, std::chrono::seconds patience, QObject *owner, const Callback<void> &done)
{
    pollAfter(milliseconds(100), round, Clock::system().elapsed() + patience, owner, done);
}

} // namespace gpuperch::k8s
