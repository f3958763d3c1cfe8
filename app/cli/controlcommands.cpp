#include "app/cli/command.h"
#include "app/cli/joboutput.h"
#include "app/cli/runfolders.h"
#include "models/operations/jobcontroller.h"
#include "models/storage/history.h"
#include "models/storage/userdata.h"

namespace gpuperch::cli {

namespace {

// A program that ignores the request to end would otherwise hold up the command for its whole grace period.
constexpr std::chrono::seconds patienceForLastLines(5);

QCommandLineOption discardLogOption()
{
    return {u"discard-log"_s, Tr::tr("Do not save the log on this computer first.")};
}

void awaitLastLines(Invocation &invocation, const JobController &controller)
{
    if (controller.endingJobs().isEmpty())
        return;
    std::ignore = invocation.await<void>([&controller](QObject *owner, const Callback<void> &done) {
        QObject::connect(&controller, &JobController::settled, owner, [done] { done({}); });
        QTimer::singleShot(patienceForLastLines, owner, [done] { done({}); });
    });
    if (const QStringList names = controller.endingJobs(); !names.isEmpty())
        note(Tr::tr("Still ending: %1. The log is saved up to this moment.").arg(names.join(u", ")));
}

Error withWayOut(Error error)
{
    if (error.kind == Error::Incompatible)
        error.message += u' ' + Tr::tr("To go ahead without the log, add --discard-log.");
    return error;
}

/// What a command has done so far, and how it has failed if it has.
struct Outcomes
{
    QList<CreatedObject> objects;
    Result<void> outcome;

    void add(const CreatedObject &object, const Result<void> &result)
    {
        if (result)
            objects.append(object);
        else
            fail(result.error());
    }

    void fail(const Error &error)
    {
        report(error);
        outcome = failure({error.kind});
    }

    [[nodiscard]] bool isCancelled() const { return !outcome && outcome.error().kind == Error::Cancelled; }
};

Result<void> controlNamed(Invocation &invocation, const Connection &connection, const QStringList &names,
                          JobController::Action action, const QString &verb)
{
    ClaimControl *claimControl = action == JobController::Action::Delete ? connection.cluster->claimControl() : nullptr;
    QList<JobRef> jobs;
    QStringList runs;
    QStringList claims;
    for (const QString &name : names) {
        if (const QString claim = name.mid(4); claimControl && name.startsWith("pvc/"_L1) && !claim.isEmpty())
            claims.append(claim);
        else if (action == JobController::Action::Delete && name.startsWith("run/"_L1))
            runs.append(name.mid(4));
        else
            jobs.append(connection.job(name));
    }

    History history(historyFolder());
    JobController controller(history);
    QObject::connect(&controller, &JobController::warned, warn);
    const bool keepsLog = action == JobController::Action::Resume || !invocation.parser.isSet(discardLogOption());
    Outcomes outcomes;
    const auto onJob = [&outcomes](const JobRef &job, const Result<void> &outcome) {
        outcomes.add({job.kind, job.name, job.nameSpace}, outcome.map_error(withWayOut));
    };
    const Result<void> triedAll = invocation.await<void>([&](QObject *owner, const auto &done) {
        controller.run({connection.cluster, action, keepsLog}, jobs, owner, onJob, done);
    });
    if (!triedAll)
        outcomes.fail(triedAll.error());
    for (const QString &run : std::as_const(runs)) {
        if (!triedAll || outcomes.isCancelled())
            break;
        const Result<CreatedObject> removed = removeRunNamed(invocation, connection, run);
        outcomes.add(removed.value_or(CreatedObject()), removed.map([](const CreatedObject &) {}));
    }
    // Claims go last, since a job that mounts one keeps it from being deleted.
    for (const QString &claim : std::as_const(claims)) {
        if (!triedAll || outcomes.isCancelled())
            break;
        outcomes.add({u"PersistentVolumeClaim"_s, claim, connection.nameSpace},
                     invocation.await<void>([&](QObject *owner, const auto &done) {
                         claimControl->remove({.name = claim, .nameSpace = connection.nameSpace}, owner, done);
                     }));
    }
    printObjects(invocation.format, outcomes.objects, verb);
    if (!outcomes.isCancelled())
        awaitLastLines(invocation, controller);
    return outcomes.outcome;
}

Result<void> controlEach(Invocation &invocation, JobController::Action action, const QString &verb)
{
    return invocation.jobNames().and_then([&](const QStringList &typed) {
        return invocation.connectFor(&Cluster::control).and_then([&](const Connection &connection) {
            return withSweepsExpanded(invocation, connection, typed).and_then([&](const QStringList &names) {
                return controlNamed(invocation, connection, names, action, verb);
            });
        });
    });
}

Result<void> runResume(Invocation &invocation)
{
    return controlEach(invocation, JobController::Action::Resume, Tr::tr("resumed"));
}

Result<void> runSuspend(Invocation &invocation)
{
    return controlEach(invocation, JobController::Action::Suspend, Tr::tr("suspended")).map([] {
        warn(Tr::tr("Its processes are ended. On resuming, the program starts again from its beginning or its own "
                    "checkpoint."));
    });
}

Result<void> runDelete(Invocation &invocation)
{
    if (invocation.parser.isSet(u"A"_s))
        return badInput(Tr::tr("delete does not take -A. Name each job to delete."));
    return controlEach(invocation, JobController::Action::Delete, Tr::tr("deleted"));
}

} // namespace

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
            Tr::tr("Delete jobs with their pods and TensorBoards. A run's folder or storage is deleted only if you "
                   "name it, as run/NAME or pvc/CLAIM."),
            {refused, discardLogOption()},
            runDelete};
}

} // namespace gpuperch::cli
