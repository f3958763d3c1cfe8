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
#include "models/submit/sweepvalues.h"
#include "models/submit/volumeflags.h"
#include "models/userdata.h"
#include "yarn/api/address.h"
#include "yarn/submit/planner.h"

#include <QFile>

namespace gpuperch::cli {
namespace {

constexpr qsizetype maxLostNames = 200;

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
    /// Gives a job that the user did not name the first name that is not `taken`. Null for any other.
    std::function<void(JobSpec &, const QStringList &taken)> chooseName;
};

auto numbering(const QString &prefix)
{
    return [prefix](JobSpec &spec, const QStringList &taken) { spec.name = numberedName(prefix, taken); };
}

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
    if (line->spec.name.isEmpty())
        order.chooseName = numbering(line->namePrefix);
    order.isExperiment = file->kind == ImportedFile::Experiment;
    if (parser.isSet(u"f"_s) && file->kind == ImportedFile::Manifest) {
        if (text.trimmed().isEmpty())
            return badInput(Tr::tr("%1 is empty. Check the file.").arg(order.file));
        if (line->spec != JobSpec() || !line->namePrefix.isEmpty())
            return badInput(Tr::tr(
                "A manifest is created as it is written, so it takes no name and no flags of a job. Edit the file."));
        order.manifest = text;
        order.chooseName = nullptr;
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
    if (order.chooseName)
        order.chooseName(spec, takenNames);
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

Result<QString> namespaceOf(Invocation &invocation, const Order &order, const Connection &connection)
{
    Namespaces *namespaces = connection.cluster->namespaces();
    if (order.line.project.isEmpty() || !namespaces)
        return order.line.spec.nameSpace.isEmpty() ? connection.nameSpace : order.line.spec.nameSpace;
    return invocation.await<QString>(
        [&](QObject *owner, const auto &done) { namespaces->findProject(order.line.project, owner, done); });
}

/// One try at an order, under one name.
struct Attempt
{
    Order order;
    ClusterFacts facts;
    Plan plan;
};

/// `lostNames` went to other clients in earlier attempts, which have shown the warnings.
Result<Attempt> prepare(Invocation &invocation, Cluster &cluster, Order order, const QStringList &lostNames)
{
    JobSpec &spec = order.line.spec;
    const Result<ClusterFacts> facts = invocation.await<ClusterFacts>(
        [&](QObject *owner, const auto &done) { cluster.submitter()->gatherFacts(spec.nameSpace, owner, done); });
    const Result<QList<JobPtr>> jobs = facts.and_then([&](const ClusterFacts &) {
        return order.chooseName ? loadJobs(invocation, cluster, spec.nameSpace) : QList<JobPtr>();
    });
    if (!jobs)
        return failure(jobs.error());
    const bool isUnnamedSweep = spec.name.isEmpty() && !spec.sweep.isEmpty() && lostNames.isEmpty();
    complete(order, spec.nameSpace, namesInUse(*jobs, *facts) + lostNames);
    if (const QString earlier = isUnnamedSweep ? interruptedSweepLike(spec, order.line.namePrefix, *facts) : QString();
        !earlier.isEmpty())
        spec.name = earlier;
    return acceptedPlan(invocation, order, cluster.submitter(), *facts, !lostNames.isEmpty())
        .map([&](const Plan &plan) { return Attempt{order, *facts, plan}; });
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

Result<void> conclude(Invocation &invocation, const Connection &connection, const Attempt &attempt,
                      const Receipt &receipt, bool creates)
{
    const SubmitLine &line = attempt.order.line;
    std::ranges::for_each(receipt.warnings, warn);
    if (creates)
        printObjects(invocation.format, receipt.objects, Tr::tr("created"));
    else
        printPreview(invocation, attempt.plan);
    std::ranges::for_each(receipt.notes, note);
    if (!receipt.runs.isEmpty() && line.spec.hasBoard)
        note(Tr::tr("Compare the runs with: gpuperch tensorboard sweep/%1").arg(line.spec.name));
    if (!creates && attempt.plan.demand)
        noteForecast(invocation, connection, *attempt.plan.demand, attempt.facts);
    // The ports of a copy are only what its original declared.
    return creates && receipt.runs.isEmpty() && (!line.spec.origin || line.attaches)
               ? followUp(invocation, *connection.cluster, line, receipt.job)
               : Result<void>();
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
    const bool creates = mode == Submitter::Mode::Create;
    const Result<void> ready = namespaceOf(invocation, order, *connection).and_then([&](const QString &nameSpace) {
        order.line.spec.nameSpace = nameSpace;
        return creates && !order.line.spec.origin ? checkLocalPorts(cluster, order.line.spec) : Result<void>();
    });
    if (!ready)
        return ready;

    // Others may be choosing the same name at the same moment.
    for (QStringList lostNames;;) {
        const Result<Attempt> attempt = prepare(invocation, cluster, order, lostNames);
        if (!attempt)
            return failure(attempt.error());
        Submitter::Cancel cancel;
        const auto start = [&](QObject *owner, const auto &done) {
            cancel = submitRuns(cluster, attempt->plan, mode, owner, done);
        };
        Result<Receipt> receipt = invocation.await<Receipt>(start, [&cancel] { cancel(); });
        if (receipt)
            return conclude(invocation, *connection, *attempt, *receipt, creates);
        if (receipt.error().kind != Error::Taken || !order.chooseName || lostNames.size() == maxLostNames) {
            // A manifest has no flag to blame.
            receipt.error().field = order.manifest ? Field::None : receipt.error().field;
            return failure(receipt.error());
        }
        lostNames.append(attempt->order.line.spec.name);
    }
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
            const auto chooseName = [original = *recalled, job = row == jobs.end() ? JobPtr() : *row](
                                        JobSpec &spec, const QStringList &taken) {
                JobSpec renamed = original;
                renamed.name = nameWithValues(original, spec.environment);
                const JobSpec copy = copyOf(renamed, job.get(), taken).spec;
                spec.name = copy.name;
                spec.copied.numberedName = copy.copied.numberedName;
            };
            const SubmitLine copy = copyOf(*recalled, row == jobs.end() ? nullptr : row->get(), namesOf(jobs));
            return lineFromFlags(invocation.parser, names.mid(1), invocation.words, copy)
                .map([&](const SubmitLine &line) {
                    Order order{line};
                    if (line.spec.name.isEmpty())
                        order.chooseName = numbering(line.namePrefix);
                    else if (names.size() == 1 && !invocation.parser.isSet(u"name"_s))
                        order.chooseName = chooseName;
                    return order;
                });
        });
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
