#include "models/capacity/usagereport.h"

#include "models/text.h"

#include <QMap>

namespace gpuperch {

namespace {

QString csvCell(const QString &text)
{
    QString cell = oneLine(text);
    // A spreadsheet runs what starts with one of these, quoted or not.
    if (const QString start = cell.trimmed().left(1); !start.isEmpty() && u"=+-@"_s.contains(start))
        cell.prepend(u'\'');
    return u'"' + cell.replace(u'"', uR"("")"_s) + u'"';
}

} // namespace

QList<UsageLine> usageOf(const QList<JobPtr> &jobs, qint64 since, qint64 now)
{
    const auto hoursBetween = [=](qint64 start, qint64 end) {
        return start == 0 ? 0
                          : static_cast<double>(
                                std::max<qint64>(std::min(end == 0 ? now : end, now) - std::max(start, since), 0))
                                / 3600;
    };
    QMap<std::pair<QString, QString>, UsageLine> lines;
    for (const JobPtr &job : jobs) {
        double measured = 0;
        for (const Replica &replica : job->replicas)
            measured += replica.gpus * hoursBetween(replica.startedAt, replica.endedAt);
        const double estimated = job->replicas.isEmpty() && job->finishedAt > 0
                                     ? job->gpus * hoursBetween(job->createdAt, job->finishedAt)
                                     : 0;
        if (measured + estimated <= 0)
            continue;
        UsageLine &line = lines[{job->nameSpace, job->owner}];
        line = {job->nameSpace, job->owner, line.jobs + 1, line.gpuHours + measured + estimated,
                line.estimatedHours + estimated};
    }
    return lines.values();
}

QByteArray usageCsv(const QList<UsageLine> &lines)
{
    // Without the byte-order mark, Excel guesses another encoding.
    QString csv = u"\uFEFFteam,owner,jobs,gpu_hours,of_which_estimated\r\n"_s;
    for (const UsageLine &line : lines)
        csv += QStringList{csvCell(line.team), csvCell(line.owner), QString::number(line.jobs),
                           QString::number(line.gpuHours, 'f', 2), QString::number(line.estimatedHours, 'f', 2)}
                   .join(u',')
               + "\r\n"_L1;
    return csv.toUtf8();
}

} // namespace gpuperch
