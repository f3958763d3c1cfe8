#include "app/cli/command.h"
#include "app/cli/inventoryoutput.h"
#include "app/cli/joboutput.h"
#include "app/cli/runfolders.h"
#include "base/steps.h"
#include "models/feeds/allnamespaceswatch.h"
#include "models/feeds/jobstore.h"
#include "models/feeds/progressfeed.h"
#include "models/storage/history.h"
#include "models/storage/userdata.h"

#include <QTimer>

namespace gpuperch::cli {
namespace {

template <typename Row>
std::function<void(const Listing<Row> &)> onceComplete(const Callback<QList<Row>> &done)
{
    return [done](const Listing<Row> &listing) {
        if (listing.status.state == FeedStatus::Unavailable)
            done(failure(*listing.status.error));
        else if (listing.status.isComplete())
            done(listing.rows);
    };
}

void warnOfGaps(const FeedStatus &status)
{
    if (status.state == FeedStatus::Live && status.error)
        warn(status.error->message);
}

QStringList namespacesKnownTo(const Invocation &invocation, const Cluster &cluster)
{
    QStringList names{invocation.options.nameSpace, cluster.defaultNamespace()};
    names.removeAll(QString());
    return names;
}

template <typename Start>
Result<QList<JobPtr>> awaitJobs(Invocation &invocation, const Start &start)
{
    return invocation.await<Listing<JobPtr>>(start).map([](const Listing<JobPtr> &listing) {
        warnOfGaps(listing.status);
        return listing.rows;
    });
}

template <typename Row>
Result<void> printInventory(Invocation &invocation, Cluster &cluster, const QString &nameSpace, UserAction action,
                            void (Inventory::*watch)(const JobScope &, QObject *,
                                                     std::function<void(const Listing<Row> &)>))
{
    if (!cluster.inventory())
        return failure({Error::Refused, Tr::tr("This kind of cluster can list only jobs.")});
    FeedStatus status;
    const auto start = [&](QObject *owner, const Callback<QList<Row>> &done) {
        watchListing<Row>(cluster, action, nameSpace, namespacesKnownTo(invocation, cluster), owner,
                          std::bind_front(watch, cluster.inventory()), [&status, done](const Listing<Row> &listing) {
                              status = listing.status;
                              onceComplete(done)(listing);
                          });
    };
    return invocation.await<QList<Row>>(start).map([&](const QList<Row> &rows) {
        warnOfGaps(status);
        printRows(invocation.format, rows, nameSpace.isEmpty());
    });
}

/// Fills in Job::reported for the first running jobs, as far as that can be done in a moment. In a list of all
/// namespaces, only jobs that are known to tell it are asked.
QList<JobPtr> withProgressRead(Invocation &invocation, Cluster &cluster, QList<JobPtr> jobs, bool asksAll)
{
    constexpr qsizetype maxAsked = 50;
    constexpr std::chrono::seconds patience(2);
    QList<qsizetype> asked;
    for (qsizetype index = 0; index < jobs.size() && asked.size() < maxAsked; ++index) {
        const Job &job = *jobs[index];
        if (job.progress.state == JobState::Running && job.type == JobType::Training
            && (asksAll || job.totalSteps > 0 || !job.runDir.isEmpty()))
            asked.append(index);
    }
    qsizetype open = asked.size();
    const auto start = [&](QObject *owner, const Callback<void> &done) {
        QTimer::singleShot(patience, owner, [done] { done({}); });
        for (const qsizetype index : std::as_const(asked)) {
            readProgress(cluster, jobs[index], owner, [&, index, done](const std::optional<StepProgress> &progress) {
                Job row = *jobs[index];
                row.reported = progress;
                jobs[index] = std::make_shared<const Job>(row);
                if (--open == 0)
                    done({});
            });
        }
    };
    if (!asked.isEmpty())
        std::ignore = invocation.await<void>(start);
    return jobs;
}

Result<void> runList(Invocation &invocation)
{
    const QString noun = invocation.arguments().join(u' ');
    const auto is = [&noun](const QString &singular) { return noun == singular || noun == singular + u's'; };
    if (!noun.isEmpty() && !is(u"job"_s) && !is(u"volume"_s) && !is(u"tensorboard"_s) && !is(u"run"_s))
        return badInput(Tr::tr("Cannot list “%1”. Use: gpuperch list [jobs|runs|volumes|tensorboards] [-A]").arg(noun));
    if (is(u"run"_s) && invocation.parser.isSet(u"A"_s))
        return badInput(Tr::tr("Runs are read from one namespace's volumes at a time. Give -n in place of -A."));
    return invocation.connect().and_then([&](const Connection &connection) {
        if (is(u"run"_s))
            return printRunFolders(invocation, connection);
        const QString nameSpace = invocation.parser.isSet(u"A"_s) ? QString() : connection.nameSpace;
        if (is(u"volume"_s))
            return printInventory(invocation, *connection.cluster, nameSpace, UserAction::ListClaims,
                                  &Inventory::watchClaims);
        if (is(u"tensorboard"_s))
            return printInventory(invocation, *connection.cluster, nameSpace, UserAction::ListBoards,
                                  &Inventory::watchBoards);
        return printJobs(invocation, *connection.cluster, nameSpace);
    });
}

Result<JobDetails> detailsOf(Invocation &invocation, const Connection &connection, const JobRef &job)
{
    return invocation.await<JobDetails>(
        [&](QObject *owner, const auto &done) { connection.cluster->jobs().describe(job, owner, done); });
}

Result<void> runDescribe(Invocation &invocation)
{
    return invocation.withJob([&](const Connection &connection, const JobRef &job) {
        return detailsOf(invocation, connection, job).and_then([&](JobDetails details) {
            const auto diagnose = [&](QObject *owner, const auto &done) {
                connection.cluster->jobs().diagnose(details.job.ref(), owner, done);
            };
            return invocation.await<Job>(diagnose).map([&](const Job &row) {
                details.job = withSavedCause(row, History(historyFolder()).find(connection.cluster->context(), row.id));
                details.job =
                    *withProgressRead(invocation, *connection.cluster, {std::make_shared<const Job>(details.job)}, true)
                         .first();
                printJobDetails(invocation.format, details);
            });
        });
    });
}

Result<void> runManifest(Invocation &invocation)
{
    return invocation.withJob([&](const Connection &connection, const JobRef &job) {
        return detailsOf(invocation, connection, job).map([&](const JobDetails &details) {
            printText(invocation.format == Format::Json ? details.manifestJson : details.manifest);
        });
    });
}

Result<void> runEvents(Invocation &invocation)
{
    return invocation.withJob([&](const Connection &connection, const JobRef &job) {
        const auto start = [&](QObject *owner, const Callback<QList<JobEvent>> &done) {
            connection.cluster->jobs().watchEvents(job, owner, onceComplete(done));
        };
        return invocation.await<QList<JobEvent>>(start).map(
            [&](const QList<JobEvent> &events) { printEvents(invocation.format, events); });
    });
}

} // namespace

Result<QList<JobPtr>> loadJobs(Invocation &invocation, Cluster &cluster, const QString &nameSpace)
{
    return awaitJobs(invocation,
                     [&](QObject *owner, const auto &done) { listJobs(cluster.jobs(), {nameSpace}, owner, done); });
}

Result<QStringList> withSweepsExpanded(Invocation &invocation, const Connection &connection, const QStringList &names)
{
    QStringList expanded;
    for (const QString &name : names) {
        if (!name.startsWith("sweep/"_L1)) {
            expanded.append(name);
            continue;
        }
        Result<QList<JobPtr>> jobs = loadJobs(invocation, *connection.cluster, connection.nameSpace);
        if (!jobs)
            return failure(jobs.error());
        const QString sweep = name.section(u'/', 1);
        jobs->removeIf([&sweep](const JobPtr &job) { return job->sweep.isEmpty() || job->sweep != sweep; });
        if (jobs->isEmpty())
            return failure(
                {Error::NotFound, Tr::tr("There is no sweep “%1”. “gpuperch describe JOB” tells a job's.").arg(sweep)});
        expanded += namesOf(*jobs);
    }
    expanded.removeDuplicates();
    return expanded;
}

Result<void> printJobs(Invocation &invocation, Cluster &cluster, const QString &nameSpace)
{
    const auto start = [&](QObject *owner, const auto &done) {
        listJobs(cluster, {nameSpace}, namespacesKnownTo(invocation, cluster), owner, done);
    };
    return awaitJobs(invocation, start).map([&](const QList<JobPtr> &jobs) {
        if (jobs.isEmpty() && invocation.format == Format::Table)
            note(nameSpace.isEmpty() ? Tr::tr("No jobs.") : Tr::tr("No jobs in %1.").arg(nameSpace));
        else
            printJobList(invocation.format, withProgressRead(invocation, cluster, jobs, !nameSpace.isEmpty()),
                         !cluster.namespaces() ? u"QUEUE"_s
                         : nameSpace.isEmpty() ? u"NAMESPACE"_s
                                               : QString());
    });
}

Result<void> forEachName(Invocation &invocation, const QStringList &names, const QString &verb, const NamedAction &act)
{
    QList<CreatedObject> objects;
    Result<void> outcome;
    const Result<void> triedAll = invocation.await<void>([&](QObject *owner, const Callback<void> &done) {
        const auto tryOne = [&, owner](const QString &name, const Callback<void> &next) {
            act(name, owner, [&, next](const Result<CreatedObject> &result) {
                if (result) {
                    objects.append(*result);
                } else {
                    report(result.error());
                    outcome = failure({result.error().kind});
                }
                next({});
            });
        };
        forEachInTurn(names, owner, tryOne, done);
    });
    printObjects(invocation.format, objects, verb);
    return triedAll ? outcome : triedAll;
}

Callback<void> giving(const CreatedObject &object, const Callback<CreatedObject> &done)
{
    return [object, done](const Result<void> &result) { done(result.map([&object] { return object; })); };
}

Command listCommand()
{
    return {u"list"_s,
            u"[jobs|runs|volumes|tensorboards] [-A]"_s,
            Tr::tr("List jobs with their state and its reason, or runs' folders, volumes or TensorBoards."),
            {allOption(Tr::tr("In all namespaces."))},
            runList};
}

Command describeCommand()
{
    return {u"describe"_s, u"[job] NAME"_s, Tr::tr("Show one job in detail."), {}, runDescribe};
}

Command eventsCommand()
{
    return {u"events"_s, u"[job] NAME"_s, Tr::tr("Show what has happened to a job and its pods."), {}, runEvents};
}

Command manifestCommand()
{
    return {u"manifest"_s, u"[job] NAME"_s, Tr::tr("Print a job's YAML, as the cluster has it."), {}, runManifest};
}

QCommandLineOption allOption(const QString &help)
{
    return {{u"A"_s, u"all-namespaces"_s, u"all-projects"_s}, help};
}

} // namespace gpuperch::cli
