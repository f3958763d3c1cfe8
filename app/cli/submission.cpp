#include "app/cli/submission.h"

#include "app/backends.h"
#include "app/cli/command.h"
#include "app/cli/followup.h"
#include "app/cli/joboutput.h"
#include "app/cli/occupancyloading.h"
#include "base/shellwords.h"
#include "models/domain/names.h"
#include "models/formats/flags/volumeflags.h"
#include "models/formats/imports/submarine.h"
#include "models/formats/imports/templateformat.h"
#include "models/rules/capacity/forecast.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/runfolder.h"
#include "models/storage/templates.h"
#include "models/storage/userdata.h"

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
        else if (fixed.logDir.isEmpty() && !spec.logDir.isEmpty() && spec.isRun())
            note(Tr::tr("  Try: --tensorboard in place of --logdir, for the logs in the run's own folder"));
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

/// Reports the plan's problems. The error has no message, since they say it all.
Result<void> accept(const PlannedRequest &planned)
{
    const auto &[request, facts, plan] = planned;
    const JobSpec spec = request.needsLogsVolume ? withLogsVolume(request.spec, facts) : request.spec;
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

bool namesNamespace(const Invocation &invocation)
{
    return !invocation.options.nameSpace.isEmpty() || !invocation.options.project.isEmpty();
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

/// The request as it would be if no name were taken, and planned with no facts.
PlannedRequest plannedOffline(const Invocation &invocation, SubmitRequest request, const QString &nameSpace)
{
    request.spec.nameSpace = request.spec.nameSpace.isEmpty() ? nameSpace : request.spec.nameSpace;
    request.spec.stamp = newStamp();
    request = withFreeName(request, {});
    return {request, {}, planRequest(backendOf(invocation.options.context).planner(), request, {})};
}

Result<void> previewOffline(Invocation &invocation, const SubmitRequest &request)
{
    const Result<QString> nameSpace = !request.project.isEmpty()         ? usualNamespaceOf(request.project)
                                      : request.spec.nameSpace.isEmpty() ? invocation.assumedNamespace()
                                                                         : request.spec.nameSpace;
    return nameSpace.and_then([&](const QString &assumed) {
        const PlannedRequest planned = plannedOffline(invocation, request, assumed);
        return accept(planned).map([&] { printPreview(invocation, planned.plan); });
    });
}

void noteForecast(Invocation &invocation, Connection connection, const Demand &demand, const ClusterFacts &facts)
{
    connection.nameSpace = demand.nameSpace;
    if (const Result<std::shared_ptr<Occupancy>> loaded =
            loadOccupancy(invocation, connection, Occupancy::Estimates::Wanted)) {
        const Occupancy &now = **loaded;
        const Forecast forecast =
            forecastOf(demand, {now.fleet(), now.queues(), now.evidence(), facts, QDateTime::currentSecsSinceEpoch()});
        note(forecast.title() + ". "_L1 + forecast.message);
    }
}

Result<void> conclude(Invocation &invocation, SubmitLine line, const Submitted &made, bool creates)
{
    const auto &[connection, planned, receipt] = made;
    line.spec = planned.request.spec;
    std::ranges::for_each(receipt.warnings, warn);
    if (creates)
        printObjects(invocation.format, receipt.objects, Tr::tr("created"));
    else
        printPreview(invocation, planned.plan);
    std::ranges::for_each(receipt.notes, note);
    if (!receipt.runs.isEmpty() && line.spec.hasBoard)
        note(Tr::tr("Compare the runs with: gpuperch tensorboard sweep/%1").arg(line.spec.name));
    if (!creates && planned.plan.demand)
        noteForecast(invocation, connection, *planned.plan.demand, planned.facts);
    // The ports of a copy are only what its original declared.
    return creates && receipt.runs.isEmpty() && (!line.spec.origin || line.attaches)
               ? followUp(invocation, *connection.cluster, line, receipt.job)
               : Result<void>();
}

} // namespace

Result<Order> orderFrom(Invocation &invocation, const QString &defaultCode)
{
    const QCommandLineParser &parser = invocation.parser;
    const QString fileName = parser.value(u"f"_s);
    if (parser.values(u"f"_s).size() > 1)
        return badInput(Tr::tr("Give -f once. One file may hold several objects, separated by ---."));
    QString text;
    const Result<ImportedFile> file =
        parser.isSet(u"f"_s) ? fileNamed(invocation, fileName, text) : ImportedFile{ImportedFile::Command};
    if (!file)
        return failure(file.error());
    if (file->kind == ImportedFile::Boards)
        return badInput(Tr::tr("%1 describes TensorBoards, not a job. Use: gpuperch tensorboard -f").arg(fileName));

    Result<SubmitLine> line = lineFromFlags(parser, invocation.arguments(), invocation.words, file->line);
    if (!line)
        return failure(line.error());
    if (file->kind == ImportedFile::Manifest && !defaultCode.isEmpty())
        return badInput(Tr::tr(
            "A manifest is created as it is written, so your code cannot be sent with it. Use: gpuperch submit -f"));
    if (line->spec.code.folder.isEmpty())
        line->spec.code.folder = defaultCode;
    if (file->kind == ImportedFile::Manifest && text.trimmed().isEmpty())
        return badInput(Tr::tr("%1 is empty. Check the file.").arg(fileName));
    if (file->kind == ImportedFile::Manifest && (line->spec != JobSpec() || !line->namePrefix.isEmpty()))
        return badInput(Tr::tr(
            "A manifest is created as it is written, so it takes no name and no flags of a job. Edit the file."));
    if (!line->spec.sweep.isEmpty() && (line->attaches || line->spec.serviceType == ServiceType::PortForward))
        return badInput(Tr::tr("--sweep makes several jobs, and attaching or forwarding a port needs a single one. "
                               "Submit the sweep first, then connect to one of its jobs."));
    // The command line's choice of namespace wins over the file's.
    if (namesNamespace(invocation))
        line->spec.nameSpace = line->project = QString();

    SubmitRequest request = requestFrom({file->kind, *line}, text);
    if (request.manifest)
        request.manifest = {text, fileName, namesNamespace(invocation)};
    return Order{request, *line};
}

Result<Submitted> submitOrder(Invocation &invocation, const Order &order, Submitter::Mode mode)
{
    // A typing mistake should not have to wait for the cluster, or be hidden by its being unreachable.
    SubmitRequest request = order.request;
    if (request.manifest)
        request.manifest->demandsNamespace = false;
    // The site may have an image and a volume for runs.
    if (request.spec.isRun() && request.spec.image.isEmpty())
        request.spec.image = u"image"_s;
    if (request.spec.isRun() && runVolumeIndex(request.spec) < 0)
        request.spec.logDir.clear();
    const PlannedRequest trial = plannedOffline(invocation, request, u"default"_s);
    if (!trial.plan.isAcceptable())
        return failure(accept(trial).error());
    const Result<Connection> connection = invocation.connectFor(&Cluster::submitter);
    if (!connection)
        return failure(connection.error());
    request = order.request;
    if (request.spec.nameSpace.isEmpty())
        request.spec.nameSpace = connection->nameSpace;
    const bool creates = mode == Submitter::Mode::Create;
    if (const Result<void> free = creates && !request.spec.origin
                                      ? checkLocalPorts(*connection->cluster, withFreeName(request, {}).spec)
                                      : Result<void>();
        !free)
        return failure(free.error());

    std::optional<PlannedRequest> planned;
    Result<void> accepted;
    const auto onPlanned = [&](const PlannedRequest &latest) {
        // A plan under another name has the warnings that were shown already.
        if (!std::exchange(planned, latest) || !latest.plan.isAcceptable())
            accepted = accept(latest);
    };
    Submitter::Cancel cancel;
    const Result<SubmitResult> result = invocation.await<SubmitResult>(
        [&](QObject *owner, const auto &done) {
            cancel = submit(connection->cluster, request, mode, owner, onPlanned, done, showProgress);
        },
        [&cancel] { cancel(); });
    showProgress({});
    return accepted.and_then(
        [&] { return result.map([&](const SubmitResult &made) { return Submitted{*connection, *planned, made}; }); });
}

Result<void> carryOut(Invocation &invocation, const Result<Order> &order)
{
    if (!order)
        return failure(order.error());
    std::ranges::for_each(order->line.warnings, warn);
    const auto submitIn = [&](Submitter::Mode mode) {
        return submitOrder(invocation, *order, mode).and_then([&](const Submitted &made) {
            return conclude(invocation, order->line, made, mode == Submitter::Mode::Create);
        });
    };
    if (!invocation.parser.isSet(u"dry-run"_s))
        return submitIn(Submitter::Mode::Create);
    const QString dryRun = invocation.parser.value(u"dry-run"_s);
    if (dryRun == u"server")
        return submitIn(Submitter::Mode::Check);
    if (dryRun == u"client")
        return previewOffline(invocation, order->request);
    return badInput(Tr::tr("--dry-run: “%1” is not a mode. Use --dry-run or --dry-run=server.").arg(dryRun));
}

QList<QCommandLineOption> creationOptions(const QList<QCommandLineOption> &own)
{
    const QCommandLineOption dryRun{u"dry-run"_s,
                                    Tr::tr("With no value, print the Kubernetes objects without connecting. "
                                           "--dry-run=server has the cluster check them."),
                                    u"MODE"_s};
    return own + submitOptions() + QList{dryRun};
}

QCommandLineOption jobFileOption()
{
    return {
        {u"f"_s, u"file"_s, u"input_spec"_s},
        Tr::tr("A Kubernetes manifest, a YARN service specification, a Submarine experiment, a saved submit command, "
               "or a template's NAME or site/NAME; - is standard input."),
        u"FILE"_s};
}

} // namespace gpuperch::cli
