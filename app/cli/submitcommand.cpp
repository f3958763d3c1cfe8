#include "app/cli/command.h"
#include "app/cli/joboutput.h"
#include "k8s/submit/planner.h"
#include "models/shellwords.h"
#include "models/submit/submitflags.h"
#include "models/submit/volumeflags.h"

namespace gpuperch::cli {
namespace {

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
        if (fixed.logDir != spec.logDir)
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

Result<void> previewOffline(Invocation &invocation, JobSpec spec)
{
    const Result<QString> nameSpace = invocation.assumedNamespace();
    if (!nameSpace)
        return failure(nameSpace.error());
    spec.nameSpace = *nameSpace;
    const Plan plan = k8s::planJob(spec, {});
    return accept(spec, plan).map([&] { printPreview(invocation, plan); });
}

Result<void> submit(Invocation &invocation, JobSpec spec, Submitter::Mode mode)
{
    // A typing mistake should not have to wait for the cluster, or be hidden by its being unreachable.
    spec.nameSpace = u"default"_s;
    if (const Plan offline = k8s::planJob(spec, {}); !offline.isAcceptable())
        return accept(spec, offline);

    const Result<Connection> connection = invocation.connect();
    if (!connection)
        return failure(connection.error());
    Submitter *submitter = connection->cluster->submitter();
    if (!submitter)
        return readOnlyRefusal();
    spec.nameSpace = connection->nameSpace;
    const Result<ClusterFacts> facts = invocation.await<ClusterFacts>(
        [&](QObject *owner, const auto &done) { submitter->gatherFacts(spec.nameSpace, owner, done); });
    if (!facts)
        return failure(facts.error());
    const Plan plan = submitter->plan(spec, *facts);
    if (const Result<void> accepted = accept(spec, plan); !accepted)
        return accepted;

    Submitter::Cancel cancel;
    const auto start = [&](QObject *owner, const auto &done) { cancel = submitter->submit(plan, mode, owner, done); };
    return invocation.await<Receipt>(start, [&cancel] { cancel(); }).map([&](const Receipt &receipt) {
        for (const QString &warning : receipt.warnings)
            warn(warning);
        if (mode == Submitter::Mode::Check)
            printPreview(invocation, plan);
        else
            printObjects(invocation.format, receipt.objects, Tr::tr("created"));
    });
}

Result<void> runSubmit(Invocation &invocation)
{
    const Result<JobSpec> spec = specFromFlags(invocation.parser, invocation.arguments(), invocation.words);
    if (!spec)
        return failure(spec.error());
    if (!invocation.parser.isSet(u"dry-run"_s))
        return submit(invocation, *spec, Submitter::Mode::Create);
    const QString dryRun = invocation.parser.value(u"dry-run"_s);
    if (dryRun == u"server")
        return submit(invocation, *spec, Submitter::Mode::Check);
    if (dryRun == u"client")
        return previewOffline(invocation, *spec);
    return badInput(Tr::tr("--dry-run: “%1” is not a mode. Use --dry-run or --dry-run=server.").arg(dryRun));
}

} // namespace

Command submitCommand()
{
    QList<QCommandLineOption> options = submitOptions();
    options.append({u"dry-run"_s,
                    Tr::tr("Alone: print the objects without connecting. --dry-run=server has the cluster check them."),
                    u"MODE"_s});
    return {u"submit"_s, u"NAME -i IMAGE [OPTIONS] [-- WORDS]"_s, Tr::tr("Submit a job."), options, runSubmit, true};
}

} // namespace gpuperch::cli
