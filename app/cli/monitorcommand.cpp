#include "app/cli/command.h"
#include "models/feeds/jobstore.h"
#include "models/usage/usagerecorder.h"

namespace gpuperch::cli {
namespace {

// A cluster that does not answer may come back, and is waited for. A refusal at the start will not go away by itself.
void reportFeed(const JobStore &jobs, QObject *owner, const Callback<void> &stop)
{
    QObject::connect(&jobs, &JobStore::statusChanged, owner, [&jobs, stop, told = QString()]() mutable {
        const FeedStatus &status = jobs.status();
        if (status.state == FeedStatus::Unavailable
            && (status.error->kind == Error::Forbidden || status.error->kind == Error::Unauthorized)) {
            stop(failure(*status.error));
            return;
        }
        const QString trouble = status.error ? status.error->message : QString();
        if (status.state != FeedStatus::Loading && std::exchange(told, trouble) != trouble)
            trouble.isEmpty() ? note(Tr::tr("Connected again.")) : warn(trouble);
    });
}

Result<void> monitorCluster(Invocation &invocation, const Connection &connection)
{
    const JobScope scope{invocation.parser.isSet(u"A"_s) ? QString() : connection.nameSpace};
    JobStore jobs;
    UsageRecorder recorder(connection.cluster, jobs, scope);
    const Result<void> watched = invocation.await<void>([&](QObject *owner, const Callback<void> &stop) {
        reportFeed(jobs, owner, stop);
        QObject::connect(&recorder, &UsageRecorder::warned, owner, warn);
        const auto announce = [scope] {
            note(scope.nameSpace.isEmpty()
                     ? Tr::tr("Recording the GPU-hours of all teams in %1.").arg(ledgerPath())
                     : Tr::tr("Recording the GPU-hours of %1 in %2.").arg(scope.nameSpace, ledgerPath()));
        };
        QObject::connect(&recorder, &UsageRecorder::recorded, owner, announce, Qt::SingleShotConnection);
        jobs.follow(*connection.cluster, scope, {connection.nameSpace});
    });
    const Result<void> written = recorder.finish();
    // Being interrupted is how it is meant to end.
    return watched || watched.error().kind == Error::Cancelled ? written : watched;
}

Result<void> runMonitor(Invocation &invocation)
{
    if (!invocation.arguments().isEmpty())
        return badInput(Tr::tr("monitor takes no names. Give -n NAMESPACE, or -A for all."));
    return invocation.connect().and_then(std::bind_front(monitorCluster, std::ref(invocation)));
}

} // namespace

Command monitorCommand()
{
    return {u"monitor"_s,
            u"[-A]"_s,
            Tr::tr("Record GPU-hours for “usage” until interrupted, so that deleted jobs still count."),
            {allOption(Tr::tr("Of all namespaces."))},
            runMonitor};
}

} // namespace gpuperch::cli
