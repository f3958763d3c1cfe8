#include "yarn/jobs/jobrow.h"

#include "base/json.h"
#include "base/quantity.h"
#include "base/shellwords.h"
#include "yarn/api/replies.h"
#include "yarn/services/boardsecret.h"
#include "yarn/services/escaping.h"
#include "yarn/services/service.h"

namespace gpuperch::yarn {

namespace {

double gpusIn(const Amounts &amounts)
{
    return Quantity{amounts.value(gpuResource)}.toDouble();
}

Progress failureOf(const Instance &instance)
{
    const int code = *instance.exitCode;
    if (code == 127)
        return {JobState::Failed,
                Reason::CommandNotFound,
                Tr::tr("The command of %1 was not found.").arg(instance.title()),
                {},
                {Remedy::ShowLogs}};
    const QString message = code < 0 ? Tr::tr("%1 failed.").arg(instance.title())
                                     : Tr::tr("%1 exited with code %2.").arg(instance.title(), QString::number(code));
    return {JobState::Failed, Reason::ExitCode, message, {}, {Remedy::ShowLogs}};
}

// A service's own state reads STOPPED whatever became of it, so only the application's tells.
Progress outcomeOf(const Application &application)
{
    const QString &said = application.diagnostics;
    if (application.finalStatus == u"SUCCEEDED")
        return {JobState::Succeeded};
    if (application.finalStatus == u"ENDED"
        || (application.isService() && said.contains("forcefully killed by user"_L1)))
        return {JobState::Suspended, Reason::None, Tr::tr("It was stopped. Resuming starts the program again.")};
    if (said.contains("exceeded the lifetime"_L1))
        return {JobState::Failed, Reason::DeadlineExceeded, Tr::tr("It reached its time limit."), said};
    if (application.finalStatus == u"KILLED")
        return {JobState::Failed, Reason::None, Tr::tr("It was killed."), said};
    if (application.launchedAt == 0 && application.master.id.isEmpty())
        return {JobState::Failed, Reason::PolicyRefused, Tr::tr("YARN did not accept it."), said};
    for (const Instance &instance : application.instances) {
        if (!instance.isBoard() && instance.exitCode.value_or(0) != 0)
            return failureOf(instance);
    }
    if (said.contains("AM Container for"_L1))
        return {JobState::Failed, Reason::ExitCode, Tr::tr("Its application master failed."), said, {Remedy::ShowLogs}};
    return {JobState::Failed, Reason::ExitCode, Tr::tr("A container failed."), said, {Remedy::ShowLogs}};
}

Progress progressOf(const Application &application)
{
    const QString &said = application.diagnostics;
    const double awaited = gpusIn(application.pending);
    if (application.hasEnded())
        return outcomeOf(application);
    if (application.isDestroyed)
        return {JobState::Deleting};
    if (application.master.id.isEmpty())
        return {JobState::Queued, Reason::WaitingInQueue, Tr::tr("Waiting in the queue %1.").arg(application.queue),
                said};
    if (said.contains("Invalid resource request"_L1))
        return {JobState::Pending,
                Reason::NeverFits,
                Tr::tr("It asks for more than YARN gives to one container."),
                said,
                {Remedy::EditResources}};
    if (application.isRunning() && awaited > 0)
        return {gpusIn(application.used) > 0 ? JobState::Pending : JobState::Queued, Reason::InsufficientGPUs,
                Tr::tr("Waiting for %1 in the queue %2.").arg(gpuCountText(awaited), application.queue)};
    if (application.isRunning() && (application.containerCount > 1 || !application.isService()))
        return {JobState::Running};
    if (application.isRunning() && application.pending.value(u"memory"_s) > 0)
        return {JobState::Queued, Reason::Unschedulable,
                Tr::tr("Waiting for memory and cores in the queue %1.").arg(application.queue)};
    return {JobState::Starting, Reason::None, Tr::tr("YARN is starting it.")};
}

Replica replicaOf(const Instance &instance, const Job &job)
{
    const bool isRunning = instance.isRunning && job.finishedAt == 0;
    Progress progress{isRunning ? JobState::Running : job.finishedAt > 0 ? job.progress.state : JobState::Succeeded};
    if (instance.exitCode)
        progress = *instance.exitCode == 0 ? Progress{JobState::Succeeded} : failureOf(instance);
    return {.name = instance.id,
            .title = instance.title(),
            .node = instance.node.host(),
            .progress = progress,
            .containers = {{.name = u"main"_s, .hasStarted = true, .hasEnded = !isRunning}},
            .gpus = gpusIn(instance.resources),
            .startedAt = instance.startedAt};
}

} // namespace

Job rowOf(const Application &application)
{
    const Service service(application.service);
    const bool isOver = application.hasEnded();
    Job job{.id = application.id,
            .name = application.name,
            .kind = application.isService() ? serviceKind : application.type,
            .progress = progressOf(application),
            .gpus = std::max(service.gpuCount(), isOver ? 0 : gpusIn(application.used) + gpusIn(application.pending)),
            .image = service.imageOf(service.leader()),
            .owner = application.user,
            .createdAt = application.submittedAt,
            .finishedAt = application.finishedAt,
            .deadlineAt = isOver ? 0 : application.deadlineAt,
            .hasBoard = service.has(boardComponent) && !isOver,
            .logDir = service.logDir(),
            .canBeSuspended = application.isOwnService(),
            .queue = application.queue,
            .sweep = service.property(sweepProperty),
            .isNumbered = !service.property(numberedProperty).isEmpty()};
    job.past.startedAt = application.launchedAt;
    if (application.launchedAt == 0 && application.master.id.isEmpty())
        job.past.placement = PastUse::Placement::NeverHadNode;
    for (const Instance &instance : application.instances) {
        if (instance.isBoard() && instance.isRunning && !isOver && !instance.ip.isEmpty())
            job.board.address = instance.ip + u':' + QString::number(service.boardPort()) + boardPrefixOf(service);
        if (instance.isBoard() && service.leader() != boardComponent)
            continue;
        job.replicas.append(replicaOf(instance, job));
        job.nodes.append(instance.node.host());
    }
    std::ranges::sort(job.replicas, {}, [](const Replica &replica) { return std::tie(replica.title, replica.name); });
    job.nodes.removeDuplicates();
    job.nodes.sort();
    return job;
}

JobDetails detailsOf(const Application &application)
{
    const Service service(application.service);
    const Json leader = service.component(service.leader());
    const QString memory = textAt(leader, "resource.memory");
    const QString manifest = QString::fromUtf8(
        jsonBytes(application.service.empty() ? *application.report : application.service, JsonLayout::Indented));
    const QString launch = fromLaunchScript(textAt(leader, "launch_command")).trimmed();
    const ShellWords split = splitShellWords(launch).value_or(ShellWords());
    JobDetails details{.job = rowOf(application),
                       .command = split.needsShell ? QStringList{u"sh"_s, u"-c"_s, launch} : split.words,
                       .cpu = scalarText(valueAt(leader, "resource.cpus")),
                       .memory = memory.isEmpty() ? memory : memory + "Mi"_L1,
                       .manifest = manifest,
                       .manifestJson = manifest};
    for (const QString &mount : fromLaunchScript(service.variable(mountsVariable)).split(u',', Qt::SkipEmptyParts))
        details.mounts.append({mount.section(u':', 0, 0), mount.section(u':', 1, 1), mount.endsWith(":ro"_L1)});
    return details;
}

QList<JobEvent> timelineOf(const Application &application)
{
    QList<JobEvent> events;
    const auto add = [&events](qint64 time, const QString &subject, const QString &reason, const QString &message,
                               bool isWarning = false) {
        if (time > 0)
            events.append({time, time, 1, isWarning, subject, reason, message});
    };
    add(application.submittedAt, application.name, u"Submitted"_s,
        Tr::tr("As %1, to the queue %2.").arg(application.id, application.queue));
    add(application.launchedAt, application.master.name, u"Started"_s,
        Tr::tr("On %1.").arg(application.master.node.host()));
    for (const Instance &instance : application.instances)
        add(instance.startedAt, instance.title(), u"Started"_s, Tr::tr("On %1.").arg(instance.node.host()));
    const Progress progress = progressOf(application);
    add(application.finishedAt, application.name, nameOf(progress.state),
        (progress.message + u' ' + progress.evidence).trimmed(), progress.state == JobState::Failed);
    std::ranges::stable_sort(events, {}, &JobEvent::firstAt);
    return events;
}

} // namespace gpuperch::yarn
