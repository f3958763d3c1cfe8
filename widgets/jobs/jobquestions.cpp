#include "widgets/jobs/jobquestions.h"

#include "models/domain/clustercatalog.h"

namespace gpuperch {

namespace {

constexpr qsizetype namesInQuestion = 8;

QString firstNamesOf(const QList<JobPtr> &jobs)
{
    return namesOf(jobs.mid(0, namesInQuestion)).join(u", ") + (jobs.size() > namesInQuestion ? u", …"_s : QString());
}

} // namespace

QMap<QString, QList<JobPtr>> byCluster(const QList<JobPtr> &jobs)
{
    QMap<QString, QList<JobPtr>> groups;
    for (const JobPtr &job : jobs)
        groups[job->context].append(job);
    return groups;
}

QString askingAbout(const QString &verb, const QList<JobPtr> &jobs, bool namesCluster)
{
    const QMap<QString, QList<JobPtr>> groups = byCluster(jobs);
    const QString what = jobs.size() == 1 ? jobs.first()->name : Tr::tr("%1 jobs").arg(jobs.size());
    const QString where =
        groups.size() == 1 ? clusterTitleOf(groups.firstKey()) : Tr::tr("%1 clusters").arg(groups.size());
    QStringList lines{namesCluster ? Tr::tr("%1 %2 on %3?").arg(verb, what, where) : Tr::tr("%1 %2?").arg(verb, what)};
    for (const auto [context, group] : groups.asKeyValueRange()) {
        if (groups.size() > 1)
            lines.append(Tr::tr("%1: %2").arg(clusterTitleOf(context), firstNamesOf(group)));
        else if (jobs.size() > 1)
            lines.append(firstNamesOf(group));
    }
    return lines.join(u'\n') + "\n\n"_L1;
}

QString freedBy(const QList<JobPtr> &jobs)
{
    double gpus = 0;
    for (const JobPtr &job : jobs)
        gpus += job->progress.state == JobState::Running || job->progress.state == JobState::Starting ? job->gpus : 0;
    return gpus > 0 ? u' ' + Tr::tr("This stops running work and frees %1.").arg(gpuCountText(gpus)) : QString();
}

} // namespace gpuperch
