#include "app/cli/command.h"
#include "app/cli/joboutput.h"
#include "models/jobs/jobstore.h"

namespace gpuperch::cli {
namespace {

QCommandLineOption allOption(const QString &help)
{
    return {{u"A"_s, u"all-namespaces"_s, u"all-projects"_s}, help};
}

Result<void> runList(Invocation &invocation)
{
    const QString noun = invocation.arguments().join(u' ');
    if (!noun.isEmpty() && noun != u"jobs" && noun != u"job")
        return badInput(Tr::tr("Cannot list “%1”. Use: gpuperch list [jobs] [-A]").arg(noun));
    return invocation.connect().and_then([&invocation](const Connection &connection) {
        return printJobs(invocation, *connection.cluster,
                         invocation.parser.isSet(u"A"_s) ? QString() : connection.nameSpace);
    });
}

Result<void> runDescribe(Invocation &invocation)
{
    const Result<QString> name = invocation.jobName();
    return name.and_then([&](const QString &) { return invocation.connect(); })
        .and_then([&](const Connection &connection) {
            return invocation.await<JobDetails>([&](QObject *owner, const auto &done) {
                connection.cluster->jobs().describe({connection.nameSpace, *name}, owner, done);
            });
        })
        .map([&](const JobDetails &details) { printJobDetails(invocation.format, details); });
}

Result<void> runDelete(Invocation &invocation)
{
    if (invocation.parser.isSet(u"A"_s))
        return badInput(Tr::tr("delete does not take -A. Name each job to delete."));
    const Result<QStringList> names = invocation.jobNames();
    const Result<Connection> connection = names.and_then([&](const QStringList &) { return invocation.connect(); });
    if (!connection)
        return failure(connection.error());
    JobControl *control = connection->cluster->control();
    if (!control)
        return readOnlyRefusal();

    QList<CreatedObject> deleted;
    Result<void> outcome;
    for (const QString &name : *names) {
        const Result<void> result = invocation.await<void>(
            [&](QObject *owner, const auto &done) { control->remove({connection->nameSpace, name}, owner, done); });
        if (result) {
            deleted.append({u"Job"_s, name, connection->nameSpace});
            continue;
        }
        report(result.error());
        outcome = failure({result.error().kind});
        if (result.error().kind == Error::Cancelled)
            break;
    }
    printObjects(invocation.format, deleted, Tr::tr("deleted"));
    return outcome;
}

} // namespace

Result<void> printJobs(Invocation &invocation, Cluster &cluster, const QString &nameSpace)
{
    JobStore store;
    const Result<void> loaded = invocation.await<void>([&](QObject *owner, const auto &done) {
        QObject::connect(&store, &JobStore::statusChanged, owner, [&store, done] {
            // Stale means that the list is complete and only the watch failed, which is no loss here.
            if (store.status().state == FeedStatus::Unavailable)
                done(failure(*store.status().error));
            else if (store.status().state != FeedStatus::Loading)
                done({});
        });
        store.follow(cluster.jobs(), {nameSpace});
    });
    if (!loaded)
        return loaded;
    if (store.status().state == FeedStatus::Live && store.status().error)
        warn(store.status().error->message);

    QList<JobPtr> jobs = store.jobsById().values();
    std::ranges::sort(jobs, {}, [](const JobPtr &job) { return std::tie(job->nameSpace, job->name); });
    if (jobs.isEmpty() && invocation.format == Format::Table)
        note(nameSpace.isEmpty() ? Tr::tr("No jobs.") : Tr::tr("No jobs in %1.").arg(nameSpace));
    else
        printJobList(invocation.format, jobs, nameSpace.isEmpty());
    return {};
}

Command listCommand()
{
    return {u"list"_s,
            u"[jobs] [-A]"_s,
            Tr::tr("List jobs with their state and its reason."),
            {allOption(Tr::tr("In all namespaces."))},
            runList};
}

Command describeCommand()
{
    return {u"describe"_s, u"[job] NAME"_s, Tr::tr("Show one job in detail."), {}, runDescribe};
}

Command deleteCommand()
{
    QCommandLineOption refused = allOption({});
    refused.setFlags(QCommandLineOption::HiddenFromHelp);
    return {u"delete"_s,
            u"[job] NAME..."_s,
            Tr::tr("Delete jobs with their pods and TensorBoards. Claims stay."),
            {refused},
            runDelete};
}

} // namespace gpuperch::cli
