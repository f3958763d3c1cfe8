#include "app/cli/command.h"
#include "app/cli/inventoryoutput.h"
#include "app/cli/joboutput.h"
#include "models/access/widewatch.h"
#include "models/history/history.h"
#include "models/history/jobstopper.h"
#include "models/jobs/jobstore.h"
#include "models/userdata.h"

#include <QTimer>

namespace gpuperch::cli {
namespace {

// A program that ignores the request to end would otherwise hold up the command for its whole grace period.
constexpr std::chrono::seconds patienceForLastLines(5);

QCommandLineOption discardLogOption()
{
    return {u"discard-log"_s, Tr::tr("Do not save the log on this computer first.")};
}

QCommandLineOption allOption(const QString &help)
{
    return {{u"A"_s, u"all-namespaces"_s, u"all-projects"_s}, help};
}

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

Result<QList<JobPtr>> jobsOnceComplete(Invocation &invocation, const std::function<void(JobStore &)> &follow)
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
        follow(store);
    });
    if (!loaded)
        return failure(loaded.error());
    warnOfGaps(store.status());

    QList<JobPtr> jobs = store.jobsById().values();
    std::ranges::sort(jobs, {}, [](const JobPtr &job) { return std::tie(job->nameSpace, job->name); });
    return jobs;
}

template <typename Row>
Result<void> printInventory(Invocation &invocation, Cluster &cluster, const QString &nameSpace, Deed deed,
                            void (Inventory::*watch)(const JobScope &, QObject *,
                                                     std::function<void(const Listing<Row> &)>))
{
    if (!cluster.inventory())
        return failure({Error::Refused, Tr::tr("This kind of cluster can list only jobs.")});
    FeedStatus status;
    const auto start = [&](QObject *owner, const Callback<QList<Row>> &done) {
        watchListing<Row>(cluster, deed, nameSpace, namespacesKnownTo(invocation, cluster), owner,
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

Result<void> runList(Invocation &invocation)
{
    const QString noun = invocation.arguments().join(u' ');
    const auto is = [&noun](const QString &singular) { return noun == singular || noun == singular + u's'; };
    if (!noun.isEmpty() && !is(u"job"_s) && !is(u"volume"_s) && !is(u"tensorboard"_s))
        return badInput(Tr::tr("Cannot list “%1”. Use: gpuperch list [jobs|volumes|tensorboards] [-A]").arg(noun));
    return invocation.connect().and_then([&](const Connection &connection) {
        const QString nameSpace = invocation.parser.isSet(u"A"_s) ? QString() : connection.nameSpace;
        if (is(u"volume"_s))
            return printInventory(invocation, *connection.cluster, nameSpace, Deed::ListClaims,
                                  &Inventory::watchClaims);
        if (is(u"tensorboard"_s))
            return printInventory(invocation, *connection.cluster, nameSpace, Deed::ListBoards,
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
                details.job = withSavedCause(row, History(historyFolder()).find(connection.context, row.id));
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

// The job is looked up first, so that the result can say its kind.
void actOnJob(const Connection &connection, const QString &name, QObject *owner, const Callback<CreatedObject> &done,
              const std::function<void(JobControl &, const JobRef &, QObject *, const Callback<void> &)> &act)
{
    connection.cluster->jobs().describe(connection.job(name), owner, [=](const Result<JobDetails> &details) {
        if (!details) {
            done(failure(details.error()));
            return;
        }
        const JobRef job = details->job.ref();
        act(*connection.cluster->control(), job, owner, giving({job.kind, job.name, job.nameSpace}, done));
    });
}

/// Does `act` for each name, with "sweep/NAME" standing for its runs.
Result<void> controlEach(
    Invocation &invocation, const QString &verb,
    const std::function<void(const Connection &, const QString &, QObject *, const Callback<CreatedObject> &)> &act)
{
    return invocation.jobNames().and_then([&](const QStringList &typed) {
        return invocation.connectFor(&Cluster::control).and_then([&](const Connection &connection) {
            return withSweepsExpanded(invocation, connection, typed).and_then([&](const QStringList &names) {
                return forEachName(invocation, names, verb, std::bind_front(act, connection));
            });
        });
    });
}

Result<void> runResume(Invocation &invocation)
{
    const auto act = [](JobControl &control, const JobRef &job, QObject *owner, const Callback<void> &done) {
        control.setSuspended(job, false, owner, done);
    };
    return controlEach(invocation, Tr::tr("resumed"),
                       [&act](const auto &...arguments) { actOnJob(arguments..., act); });
}

void awaitLastLines(Invocation &invocation, const JobStopper &stopper)
{
    if (stopper.endingJobs().isEmpty())
        return;
    std::ignore = invocation.await<void>([&stopper](QObject *owner, const Callback<void> &done) {
        QObject::connect(&stopper, &JobStopper::settled, owner, [done] { done({}); });
        QTimer::singleShot(patienceForLastLines, owner, [done] { done({}); });
    });
    if (const QStringList names = stopper.endingJobs(); !names.isEmpty())
        note(Tr::tr("Still ending: %1. The log is saved up to this moment.").arg(names.join(u", ")));
}

Error withWayOut(Error error)
{
    if (error.kind == Error::Incompatible)
        error.message += u' ' + Tr::tr("To go ahead without the log, add --discard-log.");
    return error;
}

Result<void> stopEach(Invocation &invocation, JobStopper::Action action)
{
    const bool deletes = action == JobStopper::Action::Delete;
    History history(historyFolder());
    JobStopper stopper(history);
    QObject::connect(&stopper, &JobStopper::warned, warn);
    const auto act = [&](const Connection &connection, const QString &name, QObject *owner,
                         const Callback<CreatedObject> &done) {
        ClaimControl *claims = connection.cluster->claimControl();
        if (const QString claim = name.mid(4); deletes && claims && name.startsWith("pvc/"_L1) && !claim.isEmpty()) {
            claims->remove({.name = claim, .nameSpace = connection.nameSpace}, owner,
                           giving({u"PersistentVolumeClaim"_s, claim, connection.nameSpace}, done));
            return;
        }
        const JobStopper::Request request{connection.cluster, connection.context, action,
                                          !invocation.parser.isSet(discardLogOption())};
        actOnJob(connection, name, owner, done,
                 [&stopper, request](JobControl &, const JobRef &job, QObject *caller, const Callback<void> &stopped) {
                     stopper.stop(request, job, caller,
                                  [stopped](const Result<void> &outcome) { stopped(outcome.map_error(withWayOut)); });
                 });
    };
    Result<void> outcome = controlEach(invocation, deletes ? Tr::tr("deleted") : Tr::tr("suspended"), act);
    if (outcome || outcome.error().kind != Error::Cancelled)
        awaitLastLines(invocation, stopper);
    return outcome;
}

Result<void> runSuspend(Invocation &invocation)
{
    return stopEach(invocation, JobStopper::Action::Suspend).map([] {
        warn(Tr::tr("Its processes are ended. On resuming, the program starts again from its beginning or its own "
                    "checkpoint."));
    });
}

Result<void> runDelete(Invocation &invocation)
{
    if (invocation.parser.isSet(u"A"_s))
        return badInput(Tr::tr("delete does not take -A. Name each job to delete."));
    return stopEach(invocation, JobStopper::Action::Delete);
}

} // namespace

Result<QList<JobPtr>> loadJobs(Invocation &invocation, Cluster &cluster, const QString &nameSpace)
{
    return jobsOnceComplete(invocation, [&](JobStore &store) { store.follow(cluster.jobs(), {nameSpace}); });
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
    const auto follow = [&](JobStore &store) {
        store.follow(cluster, {nameSpace}, namespacesKnownTo(invocation, cluster));
    };
    return jobsOnceComplete(invocation, follow).map([&](const QList<JobPtr> &jobs) {
        if (jobs.isEmpty() && invocation.format == Format::Table)
            note(nameSpace.isEmpty() ? Tr::tr("No jobs.") : Tr::tr("No jobs in %1.").arg(nameSpace));
        else
            printJobList(invocation.format, jobs,
                         !cluster.namespaces() ? u"QUEUE"_s
                         : nameSpace.isEmpty() ? u"NAMESPACE"_s
                                               : QString());
    });
}

Result<void> forEachName(Invocation &invocation, const QStringList &names, const QString &verb, const NamedAction &act)
{
    QList<CreatedObject> objects;
    Result<void> outcome;
    for (const QString &name : names) {
        const Result<CreatedObject> result =
            invocation.await<CreatedObject>([&](QObject *owner, const auto &done) { act(name, owner, done); });
        if (result) {
            objects.append(*result);
            continue;
        }
        report(result.error());
        outcome = failure({result.error().kind});
        if (result.error().kind == Error::Cancelled)
            break;
    }
    printObjects(invocation.format, objects, verb);
    return outcome;
}

Callback<void> giving(const CreatedObject &object, const Callback<CreatedObject> &done)
{
    return [object, done](const Result<void> &result) { done(result.map([&object] { return object; })); };
}

Command listCommand()
{
    return {u"list"_s,
            u"[jobs|volumes|tensorboards] [-A]"_s,
            Tr::tr("List jobs with their state and its reason, or volumes, or TensorBoards."),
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

Command suspendCommand()
{
    return {u"suspend"_s,
            u"[job] NAME..."_s,
            Tr::tr("Stop jobs' pods and free their GPUs, until they are resumed."),
            {discardLogOption()},
            runSuspend};
}

Command stopCommand()
{
    Command command = suspendCommand();
    command.name = u"stop"_s;
    command.summary = Tr::tr("The same as suspend, under the name that YARN has for it.");
    return command;
}

Command resumeCommand()
{
    return {u"resume"_s, u"[job] NAME..."_s, Tr::tr("Start new pods for suspended jobs."), {}, runResume};
}

Command deleteCommand()
{
    QCommandLineOption refused = allOption({});
    refused.setFlags(QCommandLineOption::HiddenFromHelp);
    return {u"delete"_s,
            u"[job] NAME..."_s,
            Tr::tr("Delete jobs with their pods and TensorBoards. A claim goes only if it is named, as pvc/CLAIM."),
            {refused, discardLogOption()},
            runDelete};
}

} // namespace gpuperch::cli
