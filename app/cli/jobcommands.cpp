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

void warnOfGaps(const Invocation &invocation, const Cluster &cluster, const FeedStatus &status)
{
    if (status.state == FeedStatus::Live && status.error)
        warn(aboutCluster(invocation, cluster.context(), status.error->message));
}

QStringList namespacesKnownTo(const Invocation &invocation, const Cluster &cluster)
{
    QStringList names{invocation.options.nameSpace, cluster.defaultNamespace()};
    names.removeAll(QString());
    return names;
}

template <typename Row>
Result<void> printInventory(Invocation &invocation, UserAction action,
                            void (Inventory::*watch)(const JobScope &, QObject *,
                                                     std::function<void(const Listing<Row> &)>))
{
    const bool isAll = invocation.parser.isSet(u"A"_s);
    const auto query = [&](const Connection &connection, QObject *owner, const Callback<Listing<Row>> &done) {
        Cluster &cluster = *connection.cluster;
        if (!cluster.inventory()) {
            done(invocation.options.choosesSeveral()
                     ? Result<Listing<Row>>()
                     : failure({Error::Refused, Tr::tr("This kind of cluster can list only jobs.")}));
            return;
        }
        watchListing<Row>(
            cluster, action, isAll ? QString() : connection.nameSpace, namespacesKnownTo(invocation, cluster), owner,
            std::bind_front(watch, cluster.inventory()), [done](const Listing<Row> &listing) {
                if (listing.status.state != FeedStatus::Loading)
                    done(listing.status.isComplete() ? Result<Listing<Row>>(listing) : failure(*listing.status.error));
            });
    };
    return askEachCluster<Listing<Row>>(invocation, query).map([&](const auto &answers) {
        Printout whole;
        for (const auto &[connection, listing] : answers) {
            warnOfGaps(invocation, *connection.cluster, listing.status);
            whole.append(invocation, connection.cluster->context(),
                         inventoryList(listing.rows, isAll || invocation.options.choosesSeveral()));
        }
        whole.print(invocation.format);
    });
}

/// Fills in Job::reported for the first running jobs, as far as that can be done in a moment. Unless `asksAll`, only
/// jobs that are known to tell it are asked.
void readProgressOf(Cluster &cluster, const QList<JobPtr> &listed, bool asksAll, QObject *owner,
                    const Callback<QList<JobPtr>> &done)
{
    constexpr qsizetype maxAsked = 50;
    constexpr std::chrono::seconds patience(2);
    QList<qsizetype> asked;
    for (qsizetype index = 0; index < listed.size() && asked.size() < maxAsked; ++index) {
        const Job &job = *listed[index];
        if (job.progress.state == JobState::Running && job.type == JobType::Training
            && (asksAll || job.totalSteps > 0 || !job.runDir.isEmpty()))
            asked.append(index);
    }
    if (asked.isEmpty()) {
        done(listed);
        return;
    }
    const auto jobs = std::make_shared<QList<JobPtr>>(listed);
    const auto open = std::make_shared<qsizetype>(asked.size());
    QTimer::singleShot(patience, owner, [jobs, done] { done(*jobs); });
    for (const qsizetype index : std::as_const(asked)) {
        readProgress(cluster, listed[index], owner, [=](const std::optional<StepProgress> &progress) {
            Job row = *jobs->at(index);
            row.reported = progress;
            jobs->replace(index, std::make_shared<const Job>(row));
            if (--*open == 0)
                done(*jobs);
        });
    }
}

void listWithProgress(const Invocation &invocation, bool isAll, const Connection &connection, QObject *owner,
                      const Callback<QList<JobPtr>> &done)
{
    Cluster &cluster = *connection.cluster;
    const QString nameSpace = isAll ? QString() : connection.nameSpace;
    listJobs(cluster, {nameSpace}, namespacesKnownTo(invocation, cluster), owner,
             [=, &invocation, &cluster](const Result<Listing<JobPtr>> &listing) {
                 if (!listing) {
                     done(failure(listing.error()));
                     return;
                 }
                 warnOfGaps(invocation, cluster, listing->status);
                 readProgressOf(cluster, listing->rows, !nameSpace.isEmpty(), owner, done);
             });
}

void printJobLists(const Invocation &invocation, bool isAll, const QList<ClusterAnswer<QList<JobPtr>>> &answers)
{
    const bool hasNamespaces =
        std::ranges::any_of(answers, [](const auto &each) { return each.connection.cluster->namespaces() != nullptr; });
    const QString teamHeading = !hasNamespaces                                 ? u"QUEUE"_s
                                : isAll || invocation.options.choosesSeveral() ? u"NAMESPACE"_s
                                                                               : QString();
    Printout whole;
    for (const auto &[connection, jobs] : answers) {
        const QString &context = connection.cluster->context();
        const QString nameSpace = isAll ? QString() : connection.nameSpace;
        if (jobs.isEmpty() && invocation.format == Format::Table)
            note(aboutCluster(invocation, context,
                              nameSpace.isEmpty() ? Tr::tr("No jobs.") : Tr::tr("No jobs in %1.").arg(nameSpace)));
        else
            whole.append(invocation, context, jobList(invocation.format, jobs, teamHeading));
    }
    whole.print(invocation.format);
}

Result<void> runList(Invocation &invocation)
{
    const QString noun = invocation.arguments().join(u' ');
    const auto is = [&noun](const QString &singular) { return noun == singular || noun == singular + u's'; };
    const bool isAll = invocation.parser.isSet(u"A"_s);
    if (!noun.isEmpty() && !is(u"job"_s) && !is(u"volume"_s) && !is(u"tensorboard"_s) && !is(u"run"_s))
        return badInput(Tr::tr("Cannot list “%1”. Use: gpuperch list [jobs|runs|volumes|tensorboards] [-A]").arg(noun));
    if (is(u"run"_s) && isAll)
        return badInput(Tr::tr("Runs are read from one namespace's volumes at a time. Give -n in place of -A."));
    if (is(u"run"_s) && invocation.options.choosesSeveral())
        return badInput(Tr::tr("Runs are read from one cluster's volumes at a time. Give --context NAME."));
    if (is(u"run"_s))
        return invocation.connect().and_then(
            [&](const Connection &connection) { return printRunFolders(invocation, connection); });
    if (is(u"volume"_s))
        return printInventory(invocation, UserAction::ListClaims, &Inventory::watchClaims);
    if (is(u"tensorboard"_s))
        return printInventory(invocation, UserAction::ListBoards, &Inventory::watchBoards);
    return askEachCluster<QList<JobPtr>>(invocation, std::bind_front(listWithProgress, std::cref(invocation), isAll))
        .map([&](const auto &answers) { printJobLists(invocation, isAll, answers); });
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
                const auto addProgress = [&](QObject *owner, const auto &done) {
                    readProgressOf(*connection.cluster, {std::make_shared<const Job>(details.job)}, true, owner, done);
                };
                if (const Result<QList<JobPtr>> read = invocation.await<QList<JobPtr>>(addProgress))
                    details.job = *read->first();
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
    const auto start = [&](QObject *owner, const auto &done) { listJobs(cluster.jobs(), {nameSpace}, owner, done); };
    return invocation.await<Listing<JobPtr>>(start).map([&](const Listing<JobPtr> &listing) {
        warnOfGaps(invocation, cluster, listing.status);
        return listing.rows;
    });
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
                {Error::NotFound,
                 Tr::tr("There is no sweep “%1”. “gpuperch describe JOB” shows which sweep a job belongs to.")
                     .arg(sweep)});
        expanded += namesOf(*jobs);
    }
    expanded.removeDuplicates();
    return expanded;
}

Result<void> printJobs(Invocation &invocation, const Connection &connection)
{
    return invocation.await<QList<JobPtr>>(std::bind_front(listWithProgress, std::cref(invocation), false, connection))
        .map([&](const QList<JobPtr> &jobs) { printJobLists(invocation, false, {{connection, jobs}}); });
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
    return forSeveralClusters(
        {u"list"_s,
         u"[jobs|runs|volumes|tensorboards] [-A]"_s,
         Tr::tr("List jobs with their state and its reason, or runs' folders, volumes or TensorBoards."),
         {allOption(Tr::tr("In all namespaces."))},
         runList});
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
