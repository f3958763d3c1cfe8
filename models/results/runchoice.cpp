#include "models/results/runchoice.h"

#include "base/text.h"
#include "models/rules/input/logdir.h"

#include <QSet>

namespace gpuperch {

namespace {

constexpr auto sweepPrefix = "sweep/"_L1;

bool isNamedBy(const QString &name, const Run &run)
{
    if (run.job)
        return isMeantBy(name, *run.job);
    return name == run.name() || name == run.id()
           || (!run.record.sweep.isEmpty() && name == sweepPrefix + run.record.sweep);
}

} // namespace

bool isMeantBy(const QString &name, const Job &job)
{
    const QString first = name.section(u'/', 0, 0);
    const QString rest = name.section(u'/', 1);
    if (name.startsWith(sweepPrefix))
        return !rest.isEmpty() && job.sweep == rest;
    if (isStamp(rest))
        return job.name == first && job.runDir.endsWith(u'/' + rest);
    return name == job.name || (rest == job.name && first.compare(job.kind, Qt::CaseInsensitive) == 0);
}

QList<Run> runsMeantBy(const QString &name, const QList<Run> &runs)
{
    QList<Run> named;
    std::ranges::copy_if(runs, std::back_inserter(named), std::bind_front(isNamedBy, name));
    std::ranges::sort(named, std::greater(),
                      [](const Run &run) { return std::tuple(run.job != nullptr, run.times.startedAt, run.stamp()); });
    const QString mark = named.value(0).record.sweepMark;
    QSet<QString> seen;
    named.removeIf([&](const Run &run) {
        const bool isOutdated = !run.job && (seen.contains(run.name()) || run.record.sweepMark != mark);
        seen.insert(run.name());
        return isOutdated;
    });
    return named;
}

Error noSuchRun(const QString &name, const QString &nameSpace)
{
    return {Error::NotFound,
            Tr::tr("There is no job or run “%1” in %2. “gpuperch list runs” shows the runs.").arg(name, nameSpace)};
}

} // namespace gpuperch
