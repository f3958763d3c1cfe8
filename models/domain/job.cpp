#include "models/domain/job.h"

#include "base/duration.h"
#include "base/text.h"

namespace gpuperch {

QString JobDetails::Mount::text() const
{
    return (readOnly ? Tr::tr("%1 → %2 (read-only)") : u"%1 → %2"_s).arg(source, path);
}

QString StepProgress::text() const
{
    const auto percent = static_cast<int>(100 * static_cast<double>(step) / static_cast<double>(total));
    const QString share = Tr::tr("%1%").arg(percent);
    return secondsLeft ? Tr::tr("%1 · %2 left").arg(share, durationText(std::chrono::seconds(*secondsLeft))) : share;
}

bool isIn(StateGroup group, JobState state)
{
    switch (group) {
    case StateGroup::All:
        return true;
    case StateGroup::Running:
        return state == JobState::Running;
    case StateGroup::Waiting:
        return state == JobState::Queued || state == JobState::Pending || state == JobState::Starting;
    case StateGroup::Failed:
        return state == JobState::Failed;
    case StateGroup::Succeeded:
        return state == JobState::Succeeded;
    }
    Q_UNREACHABLE();
}

QStringList namesOf(const QList<JobPtr> &jobs)
{
    QStringList names;
    std::ranges::transform(jobs, std::back_inserter(names), &Job::name);
    return names;
}

bool hasEnded(JobState state)
{
    return state == JobState::Succeeded || state == JobState::Failed;
}

bool mayHaveRun(const Job &job)
{
    const auto hasStarted = [](const Replica &replica) { return replica.containers.value(0).hasStarted; };
    return job.progress.state >= JobState::Running || job.past.wasInterrupted
           || std::ranges::any_of(job.replicas, hasStarted);
}

QString nameOf(JobState state)
{
    switch (state) {
    case JobState::Queued:
        return u"Queued"_s;
    case JobState::Pending:
        return u"Pending"_s;
    case JobState::Starting:
        return u"Starting"_s;
    case JobState::Running:
        return u"Running"_s;
    case JobState::Suspended:
        return u"Suspended"_s;
    case JobState::Succeeded:
        return u"Succeeded"_s;
    case JobState::Failed:
        return u"Failed"_s;
    case JobState::Deleting:
        return u"Deleting"_s;
    }
    Q_UNREACHABLE();
}

QString nameOf(JobType type)
{
    return type == JobType::Training ? u"training"_s : u"interactive"_s;
}

Reason reasonNamed(const QString &name)
{
    for (int code = 0; code <= static_cast<int>(Reason::DeadlineExceeded); ++code) {
        if (nameOf(static_cast<Reason>(code)) == name)
            return static_cast<Reason>(code);
    }
    return Reason::None;
}

QString nameOf(Reason reason)
{
    switch (reason) {
    case Reason::None:
        return {};
    case Reason::InsufficientGPUs:
        return u"InsufficientGPUs"_s;
    case Reason::Fragmented:
        return u"Fragmented"_s;
    case Reason::NeverFits:
        return u"NeverFits"_s;
    case Reason::Unschedulable:
        return u"Unschedulable"_s;
    case Reason::Tainted:
        return u"Tainted"_s;
    case Reason::QuotaExceeded:
        return u"QuotaExceeded"_s;
    case Reason::PolicyRefused:
        return u"PolicyRefused"_s;
    case Reason::WaitingInQueue:
        return u"WaitingInQueue"_s;
    case Reason::Incomplete:
        return u"Incomplete"_s;
    case Reason::VolumeMissing:
        return u"VolumeMissing"_s;
    case Reason::VolumeBusy:
        return u"VolumeBusy"_s;
    case Reason::ImagePull:
        return u"ImagePull"_s;
    case Reason::ConfigMissing:
        return u"ConfigMissing"_s;
    case Reason::OutOfMemory:
        return u"OutOfMemory"_s;
    case Reason::GPUOutOfMemory:
        return u"GPUOutOfMemory"_s;
    case Reason::SharedMemory:
        return u"SharedMemory"_s;
    case Reason::CommandNotFound:
        return u"CommandNotFound"_s;
    case Reason::ExitCode:
        return u"ExitCode"_s;
    case Reason::InstallFailed:
        return u"InstallFailed"_s;
    case Reason::CodeMissing:
        return u"CodeMissing"_s;
    case Reason::Evicted:
        return u"Evicted"_s;
    case Reason::NodeFault:
        return u"NodeFault"_s;
    case Reason::DeadlineExceeded:
        return u"DeadlineExceeded"_s;
    }
    Q_UNREACHABLE();
}

QString Job::gpusText() const
{
    QStringList amounts;
    if (gpus > 0 || gpuParts.isEmpty())
        amounts.append(QString::number(gpus));
    for (const auto [resource, amount] : gpuParts.asKeyValueRange()) {
        const QString unit =
            resource.endsWith(".shared"_L1) ? Tr::tr("share") : resource.section(u'/', -1).remove("mig-"_L1);
        amounts.append(resource == gpuMemoryPart ? Tr::tr("%1 MiB").arg(amount) : u"%1 × %2"_s.arg(amount).arg(unit));
    }
    return amounts.join(u" + ");
}

} // namespace gpuperch
