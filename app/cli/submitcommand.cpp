#include "app/cli/command.h"
#include "app/cli/followup.h"
#include "app/cli/joboutput.h"
#include "app/cli/occupancyloading.h"
#include "k8s/kubecluster.h"
#include "k8s/submit/manifestimport.h"
#include "k8s/submit/planner.h"
#include "models/capacity/forecast.h"
#include "models/import/submarine.h"
#include "models/import/templates.h"
#include "models/shellwords.h"
#include "models/submit/copies.h"
#include "models/submit/logdir.h"
#include "models/submit/submitflags.h"
#include "models/submit/sweep.h"
#include "models/submit/volumeflags.h"
#include "models/userdata.h"
#include "yarn/api/address.h"
#include "yarn/submit/planner.h"

#include <QFile>

namespace gpuperch::cli {
namespace {

void noteAnswer(const QString &label, const JobSpec &spec, const JobSpec &answered)
{
    QStringList flag;
    if (answered.writes.size() > spec.writes.size())
        flag = {u"--writes"_s, answered.writes.last()};
    else if (answered.reads.size() > spec.reads.size())
        flag = {u"--reads"_s, answered.reads.last()};
    else if (answered.copied.sharesOutput != spec.copied.sharesOutput)
        flag = {u"--same-output"_s};
    if (!flag.isEmpty())
        note(u"  %1: %2"_s.arg(label, joinShellWords(flag)));
}

// Names the flag, and what each of the wizard's one-click fixes would come to as flags.
void reportProblem(const JobSpec &spec, const Problem &problem)
{
    if (problem.severity == Problem::Warning) {
        warn(problem.message);
        return;
    }
    const bool isAboutVolume = problem.field == Field::Volumes && problem.row >= 0;
    const QString volume = isAboutVolume ? joinShellWords(volumeWords(spec.volumes[problem.row])) + ": "_L1 : QString();
    report({.message = volume + problem.message, .field = problem.field});
    for (const Fix &fix : problem.fixes) {
        JobSpec fixed = spec;
        fix.apply(fixed);
        if (problem.field == Field::Output)
            noteAnswer(fix.label, spec, fixed);
        else if (fixed.logDir.isEmpty() && !spec.logDir.isEmpty())
            note(Tr::tr("  Try: --tensorboard in place of --logdir, for a new folder in %1")
                     .arg(effectiveLogDir(fixed).section(u'/', 0, -2)));
        else if (fixed.logDir != spec.logDir)
            note(Tr::tr("  Try: %1").arg(joinShellWords({flagFor(Field::LogDir), fixed.logDir})));
        else if (fixed.volumes != spec.volumes)
            note(Tr::tr("  Try: %1")
                     .arg(joinShellWords(
                         volumeWords(isAboutVolume ? fixed.volumes[problem.row] : fixed.volumes.last()))));
    }
}

Result<void> accept(const JobSpec &spec, const Plan &plan)
{
    for (const Problem &problem : plan.problems) {
        if (plan.isAcceptable() || problem.severity != Problem::Warning)
            reportProblem(spec, problem);
    }
    if (plan.isAcceptable())
        return {};
    return failure({worstOf(plan.problems) == Problem::Invalid ? Error::BadInput : Error::Refused});
}

void printPreview(const Invocation &invocation, const Plan &plan)
{
    printText(invocation.format == Format::Json ? plan.previewJson : plan.preview);
}

/// What is to be submitted: a job, or a manifest as it is.
struct Order
{
    SubmitLine line;
    std::optional<QString> manifest;
    QString file;
    bool isExperiment = false;
};

/// `text` is set to that of the file, if there is one.
Result<ImportedFile> fileNamed(Invocation &invocation, const QString &name, QString &text)
{
    const bool isFile = QFile::exists(name);
    if (!isFile && name.startsWith("site/"_L1)) {
        return loadSiteDefaults(invocation)
            .and_then([&name](const SiteDefaults &site) { return siteTemplate(site, name.section(u'/', 1)); })
            .map([](const SubmitLine &line) { return ImportedFile{ImportedFile::Command, line}; });
    }
    const Templates templates(templatesFolder());
    return readImportFile(!isFile && templates.names().contains(name) ? templates.pathOf(name) : name)
        .and_then([&text](const QString &read) { return recogniseImport(text = read); })
        .map_error([&name](const Error &error) { return Error{Error::BadInput, name + ": "_L1 + error.message}; });
}

Result<Order> orderFrom(Invocation &invocation)
{
    const QCommandLineParser &parser = invocation.parser;
    Order order{.file = parser.value(u"f"_s)};
    if (parser.values(u"f"_s).size() > 1)
        return badInput(Tr::tr("Give -f once. One file may hold several objects, separated by ---."));
    QString text;
    const Result<ImportedFile> file = parser.isSet(u"f"_s) ? fileNamed(invocation, order.file, text) : ImportedFile();
    if (!file)
        return failure(file.error());
    if (file->kind == ImportedFile::Boards)
        return badInput(Tr::tr("%1 describes TensorBoards, not a job. Use: gpuperch tensorboard -f").arg(order.file));

    const Result<SubmitLine> line = lineFromFlags(parser, invocation.arguments(), invocation.words, file->line);
    if (!line)
        return failure(line.error());
    order.line = *line;
    order.isExperiment = file->kind == ImportedFile::Experiment;
    if (parser.isSet(u"f"_s) && file->kind == ImportedFile::Manifest) {
        if (text.trimmed().isEmpty())
            return badInput(Tr::tr("%1 is empty. Check the file.").arg(order.file));
        if (line->spec != JobSpec() || !line->namePrefix.isEmpty())
            return badInput(Tr::tr(
                "A manifest is created as it is written, so it takes no name and no flags of a job. Edit the file."));
        order.manifest = text;
    }
    if (!line->spec.sweep.isEmpty() && (line->attaches || line->spec.serviceType == ServiceType::PortForward))
        return badInput(
            Tr::tr("--sweep makes several jobs, so there is no one to attach to or forward. Do that afterwards."));
    // The command line's choice of namespace wins over the file's.
    if (!invocation.options.nameSpace.isEmpty() || !invocation.options.project.isEmpty())
        order.line.spec.nameSpace = order.line.project = QString();
    return order;
}

// Gives the order its namespace, and a name if it has none.
void complete(Order &order, const QString &nameSpace, const QStringList &takenNames)
{
    JobSpec &spec = order.line.spec;
    if (spec.nameSpace.isEmpty())
        spec.nameSpace = nameSpace;
    if (spec.name.isEmpty())
        spec.name = numberedName(order.line.namePrefix, takenNames);
    spec.stamp = newStamp();
}

/// With no `submitter`, it plans for the kind of cluster that was asked for. A trial is made before the namespace is
/// known, and shows only errors.
Result<Plan> acceptedPlan(const Invocation &invocation, const Order &order, const Submitter *submitter,
                          const ClusterFacts &facts, bool isTrial = false)
{
    const JobSpec spec = order.isExperiment ? withLogsVolume(order.line.spec, facts) : order.line.spec;
    const bool isDemanded =
        !isTrial && (!invocation.options.nameSpace.isEmpty() || !invocation.options.project.isEmpty());
    const bool isForYarn = yarn::isYarnContext(invocation.options.context);
    Plan plan;
    if (order.manifest && isForYarn) {
        plan = yarn::refuseManifest();
    } else if (order.manifest) {
        plan = submitter ? submitter->planManifest(*order.manifest, spec.nameSpace, isDemanded, facts)
                         : k8s::planManifest(*order.manifest, spec.nameSpace, isDemanded, facts);
    } else {
        plan = planRuns(spec, facts, [&](const JobSpec &run) {
            return submitter ? submitter->plan(run, facts) : (isForYarn ? yarn::planService : k8s::planJob)(run, facts);
        });
    }
    for (Problem &problem : plan.problems)
        problem.message.prepend(order.manifest ? order.file + ": "_L1 : QString());
    if (plan.isAcceptable() && isTrial)
        return plan;
    return accept(spec, plan).map([&plan] { return plan; });
}

Result<void> previewOffline(Invocation &invocation, Order order)
{
    const QString &project = order.line.project;
    const Result<QString> nameSpace = !project.isEmpty()                    ? k8s::usualNamespaceOf(project)
                                      : order.line.spec.nameSpace.isEmpty() ? invocation.assumedNamespace()
                                                                            : order.line.spec.nameSpace;
    if (!nameSpace)
        return failure(nameSpace.error());
    complete(order, *nameSpace, {});
    return acceptedPlan(invocation, order, nullptr, {}).map([&](const Plan &plan) { printPreview(invocation, plan); });
}

Result<void> completeOnCluster(Invocation &invocation, Order &order, const Connection &connection)
{
    Cluster &cluster = *connection.cluster;
    Result<QString> nameSpace = order.line.spec.nameSpace.isEmpty() ? connection.nameSpace : order.line.spec.nameSpace;
    if (!order.line.project.isEmpty() && cluster.namespaces())
        nameSpace = invocation.await<QString>([&](QObject *owner, const auto &done) {
            cluster.namespaces()->findProject(order.line.project, owner, done);
        });
    const bool needsName = order.line.spec.name.isEmpty() && !order.manifest;
    return nameSpace
        .and_then(
            [&](const QString &found) { return needsName ? loadJobs(invocation, cluster, found) : QList<JobPtr>(); })
        .map([&](const QList<JobPtr> &jobs) {
            QStringList taken = namesOf(jobs);
            std::ranges::transform(jobs, std::back_inserter(taken), &Job::sweep);
            complete(order, *nameSpace, taken);
        });
}

void noteForecast(Invocation &invocation, Connection connection, const Demand &demand, const ClusterFacts &facts)
{
    connection.nameSpace = demand.nameSpace;
    if (const Result<std::shared_ptr<Occupancy>> loaded = loadOccupancy(invocation, connection)) {
        const Occupancy &now = **loaded;
        const Forecast forecast = forecastOf(
            demand, {now.fleet(), now.queues(), now.jobs().jobsById(), facts, QDateTime::currentSecsSinceEpoch()});
        note(forecast.title() + ". "_L1 + forecast.message);
    }
}

Result<void> submit(Invocation &invocation, Order order, Submitter::Mode mode)
{
    // A typing mistake should not have to wait for the cluster, or be hidden by its being unreachable.
    Order trial = order;
    complete(trial, u"default"_s, {});
    const Result<Connection> connection =
        acceptedPlan(invocation, trial, nullptr, {}, true).and_then([&](const Plan &) {
            return invocation.connectFor(&Cluster::submitter);
        });
    if (!connection)
        return failure(connection.error());
    Cluster &cluster = *connection->cluster;
    Submitter *submitter = cluster.submitter();

    const bool creates = mode == Submitter::Mode::Create;
    const auto gather = [&](QObject *owner, const auto &done) {
        submitter->gatherFacts(order.line.spec.nameSpace, owner, done);
    };
    ClusterFacts known;
    const bool isUnnamedSweep = order.line.spec.name.isEmpty() && !order.line.spec.sweep.isEmpty();
    const Result<Plan> plan =
        completeOnCluster(invocation, order, *connection)
            .and_then([&] {
                return creates && !order.line.spec.origin ? checkLocalPorts(cluster, order.line.spec) : Result<void>();
            })
            .and_then([&] { return invocation.await<ClusterFacts>(gather); })
            .and_then([&](const ClusterFacts &facts) {
                JobSpec &spec = order.line.spec;
                const QString interrupted =
                    isUnnamedSweep ? interruptedSweepLike(spec, order.line.namePrefix, facts) : QString();
                spec.name = interrupted.isEmpty() ? spec.name : interrupted;
                return acceptedPlan(invocation, order, submitter, known = facts);
            });
    if (!plan)
        return failure(plan.error());

    Submitter::Cancel cancel;
    const auto start = [&](QObject *owner, const auto &done) {
        cancel = submitRuns(cluster, *plan, mode, owner, done);
    };
    Result<Receipt> receipt = invocation.await<Receipt>(start, [&cancel] { cancel(); });
    if (!receipt) {
        // A manifest has no flag to blame.
        receipt.error().field = order.manifest ? Field::None : receipt.error().field;
        return failure(receipt.error());
    }
    std::ranges::for_each(receipt->warnings, warn);
    if (creates)
        printObjects(invocation.format, receipt->objects, Tr::tr("created"));
    else
        printPreview(invocation, *plan);
    std::ranges::for_each(receipt->notes, note);
    if (!receipt->runs.isEmpty() && order.line.spec.hasBoard)
        note(Tr::tr("Compare the runs with: gpuperch tensorboard sweep/%1").arg(order.line.spec.name));
    if (!creates && plan->demand)
        noteForecast(invocation, *connection, *plan->demand, known);
    // The ports of a copy are only what its original declared.
    return creates && receipt->runs.isEmpty() && (!order.line.spec.origin || order.line.attaches)
               ? followUp(invocation, cluster, order.line, receipt->job)
               : Result<void>();
}

Result<void> carryOut(Invocation &invocation, const Result<Order> &order)
{
    if (!order)
        return failure(order.error());
    std::ranges::for_each(order->line.warnings, warn);
    if (!invocation.parser.isSet(u"dry-run"_s))
        return submit(invocation, *order, Submitter::Mode::Create);
    const QString dryRun = invocation.parser.value(u"dry-run"_s);
    if (dryRun == u"server")
        return submit(invocation, *order, Submitter::Mode::Check);
    if (dryRun == u"client")
        return previewOffline(invocation, *order);
    return badInput(Tr::tr("--dry-run: “%1” is not a mode. Use --dry-run or --dry-run=server.").arg(dryRun));
}

Result<Order> orderOfCopy(Invocation &invocation)
{
    const QStringList names = invocation.arguments();
    if (names.value(0).isEmpty())
        return badInput(Tr::tr("Name the job to copy. “gpuperch list” shows them."));
    const Result<Connection> connection = invocation.connectFor(&Cluster::submitter);
    if (!connection)
        return failure(connection.error());
    Submitter *submitter = connection->cluster->submitter();
    const auto recall = [&](QObject *owner, const auto &done) {
        submitter->recall(connection->job(names.first()), owner, done);
    };
    const Result<JobSpec> recalled = invocation.await<JobSpec>(recall);
    return recalled
        .and_then([&](const JobSpec &) { return loadJobs(invocation, *connection->cluster, connection->nameSpace); })
        .and_then([&](const QList<JobPtr> &jobs) {
            const auto row = std::ranges::find(jobs, recalled->name, &Job::name);
            const SubmitLine copy = copyOf(*recalled, row == jobs.end() ? nullptr : row->get(), namesOf(jobs));
            return lineFromFlags(invocation.parser, names.mid(1), invocation.words, copy);
        })
        .map([](const SubmitLine &line) { return Order{line}; });
}

QList<QCommandLineOption> creationOptions(const QList<QCommandLineOption> &own)
{
    const QCommandLineOption dryRun{
        u"dry-run"_s,
        Tr::tr("Alone: print the objects without connecting. --dry-run=server has the cluster check them."), u"MODE"_s};
    return own + submitOptions() + QList{dryRun};
}

} // namespace

Command submitCommand()
{
    const QCommandLineOption file{
        {u"f"_s, u"file"_s, u"input_spec"_s},
        Tr::tr("A Kubernetes manifest, a YARN service specification, a Submarine experiment, a saved submit command, "
               "or a template's NAME or site/NAME; - is standard input."),
        u"FILE"_s};
    return {u"submit"_s,
            u"[NAME] -i IMAGE [OPTIONS] [-- WORDS] | -f FILE"_s,
            Tr::tr("Submit a job. It takes the flags of runai submit."),
            creationOptions({file}),
            [](Invocation &invocation) { return carryOut(invocation, orderFrom(invocation)); },
            true,
            true};
}

Command cloneCommand()
{
    return {u"clone"_s,
            u"JOB [NAME] [OPTIONS] [-- WORDS]"_s,
            Tr::tr("Run a job again as a new one, with whatever submit's flags change."),
            creationOptions({}),
            [](Invocation &invocation) { return carryOut(invocation, orderOfCopy(invocation)); },
            true,
            true};
}

} // namespace gpuperch::cli
