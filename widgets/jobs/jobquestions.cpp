#include "widgets/jobs/jobquestions.h"

#include "models/workspace/workspace.h"

namespace gpuperch {

namespace {

constexpr qsizetype namesInQuestion = 8;
constexpr qsizetype linesInQuestion = 14;

QString firstNamesOf(const QList<JobPtr> &jobs)
{
    return namesOf(jobs.mid(0, namesInQuestion)).join(u", ") + (jobs.size() > namesInQuestion ? u", …"_s : QString());
}

/// Returns a line for each owner and namespace, or else one with the names alone.
QStringList linesAbout(const QList<JobPtr> &jobs, const ShownCluster *home)
{
    const auto isOwn = [home](const JobPtr &job) {
        return home && job->owner == home->user() && job->nameSpace == home->nameSpace();
    };
    if (std::ranges::all_of(jobs, isOwn))
        return {firstNamesOf(jobs)};
    QMap<QString, QList<JobPtr>> byOwner;
    for (const JobPtr &job : jobs) {
        const QString whose = job->owner.isEmpty()                 ? Tr::tr("An unknown owner's")
                              : home && job->owner == home->user() ? Tr::tr("Yours")
                                                                   : Tr::tr("%1's").arg(oneLine(job->owner, 80));
        byOwner[job->team().isEmpty() ? whose : Tr::tr("%1, in %2").arg(whose, job->team())].append(job);
    }
    QStringList lines;
    for (const auto [whose, owned] : byOwner.asKeyValueRange())
        lines.append(Tr::tr("%1: %2").arg(whose, firstNamesOf(owned)));
    return lines;
}

} // namespace

QMap<QString, QList<JobPtr>> byCluster(const QList<JobPtr> &jobs)
{
    QMap<QString, QList<JobPtr>> groups;
    for (const JobPtr &job : jobs)
        groups[job->context].append(job);
    return groups;
}

QString askingAbout(const QString &verb, const QList<JobPtr> &jobs, const Workspace &workspace)
{
    const QMap<QString, QList<JobPtr>> groups = byCluster(jobs);
    const QString what = jobs.size() == 1 ? jobs.first()->name : Tr::tr("%1 jobs").arg(jobs.size());
    const QString where =
        groups.size() == 1 ? clusterTitleOf(groups.firstKey()) : Tr::tr("%1 clusters").arg(groups.size());
    QStringList lines{workspace.showsSeveral() ? Tr::tr("%1 %2 on %3?").arg(verb, what, where)
                                               : Tr::tr("%1 %2?").arg(verb, what)};
    for (const auto [context, group] : groups.asKeyValueRange()) {
        for (const QString &line : linesAbout(group, workspace.shownNamed(context))) {
            if (line != what)
                lines.append(groups.size() > 1 ? Tr::tr("%1: %2").arg(clusterTitleOf(context), line) : line);
        }
    }
    return firstLinesOf(lines, linesInQuestion) + "\n\n"_L1;
}

QString freedBy(const QList<JobPtr> &jobs)
{
    double gpus = 0;
    for (const JobPtr &job : jobs)
        gpus += job->progress.state == JobState::Running || job->progress.state == JobState::Starting ? job->gpus : 0;
    return gpus > 0 ? u' ' + Tr::tr("This stops running work and frees %1.").arg(gpuCountText(gpus)) : QString();
}

} // namespace gpuperch
