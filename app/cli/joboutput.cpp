#include "app/cli/joboutput.h"

#include "models/duration.h"
#include "models/shellwords.h"

#include <QDateTime>
#include <QJsonArray>
#include <QJsonObject>

namespace gpuperch::cli {
namespace {

QJsonObject withProgress(QJsonObject object, const Progress &progress)
{
    object["state"_L1] = nameOf(progress.state);
    object["reason"_L1] = nameOf(progress.reason);
    object["message"_L1] = progress.message;
    return object;
}

QJsonObject toJson(const Job &job)
{
    return withProgress({{u"name"_s, job.name},
                         {u"namespace"_s, job.nameSpace},
                         {u"kind"_s, job.kind},
                         {u"type"_s, nameOf(job.type)},
                         {u"gpus"_s, job.gpus},
                         {u"image"_s, job.image},
                         {u"owner"_s, job.owner},
                         {u"nodes"_s, QJsonArray::fromStringList(job.nodes)},
                         {u"createdAt"_s, timeValue(job.createdAt)},
                         {u"finishedAt"_s, timeValue(job.finishedAt)},
                         {u"tensorboard"_s, job.hasBoard},
                         {u"logdir"_s, job.logDir}},
                        job.progress);
}

QJsonObject toJson(const JobDetails &details)
{
    QJsonArray volumes;
    for (const JobDetails::Mount &mount : details.mounts)
        volumes.append(
            QJsonObject{{u"source"_s, mount.source}, {u"path"_s, mount.path}, {u"readOnly"_s, mount.readOnly}});
    QJsonArray pods;
    for (const JobDetails::Replica &replica : details.replicas)
        pods.append(withProgress({{u"name"_s, replica.name}, {u"node"_s, replica.node}}, replica.progress));

    QJsonObject object = toJson(details.job);
    object["evidence"_L1] = details.job.progress.evidence;
    object["command"_L1] = QJsonArray::fromStringList(details.command);
    object["workingDir"_L1] = details.workingDir;
    object["volumes"_L1] = volumes;
    object["pods"_L1] = pods;
    return object;
}

QString ageOf(const Job &job)
{
    return ageText(job.createdAt).remove(u' ');
}

} // namespace

void printJobList(Format format, const QList<JobPtr> &jobs, bool withNamespace)
{
    if (format != Format::Table) {
        QJsonArray array;
        for (const JobPtr &job : jobs)
            array.append(toJson(*job));
        printData(format, array);
        return;
    }
    const qsizetype firstColumn = withNamespace ? 0 : 1;
    QList<QStringList> rows{u"NAMESPACE NAME STATE GPUS IMAGE OWNER NODE AGE REASON"_s.split(u' ').sliced(firstColumn)};
    for (const JobPtr &job : jobs) {
        const QStringList row{
            job->nameSpace,       job->name,          nameOf(job->progress.state),   QString::number(job->gpus),
            job->image,           orDash(job->owner), orDash(job->nodes.join(u',')), ageOf(*job),
            job->progress.message};
        rows.append(row.sliced(firstColumn));
    }
    printTable(rows);
}

void printJobDetails(Format format, const JobDetails &details)
{
    if (format != Format::Table) {
        printData(format, toJson(details));
        return;
    }
    const Job &job = details.job;
    QList<QStringList> rows{
        {Tr::tr("Name"), job.name},
        {Tr::tr("Namespace"), job.nameSpace},
        {Tr::tr("Type"), nameOf(job.type)},
        {Tr::tr("State"), nameOf(job.progress.state)},
        {Tr::tr("Reason"), job.progress.message},
        {Tr::tr("Evidence"), job.progress.evidence},
        {Tr::tr("Owner"), job.owner},
        {Tr::tr("Age"), ageOf(job)},
        {Tr::tr("Image"), job.image},
        {Tr::tr("Command"), joinShellWords(details.command)},
        {Tr::tr("Directory"), details.workingDir},
        {Tr::tr("GPUs"), QString::number(job.gpus)},
        {Tr::tr("CPU"), details.cpu},
        {Tr::tr("Memory"), details.memory},
        {Tr::tr("TensorBoard"), job.logDir},
    };
    for (const JobDetails::Mount &mount : details.mounts)
        rows.append({Tr::tr("Volume"), mount.text()});
    for (const JobDetails::Replica &replica : details.replicas)
        rows.append(
            {Tr::tr("Pod"), QStringList{replica.name, nameOf(replica.progress.state), replica.node}.join(u"  ")});
    rows.removeIf([](const QStringList &row) { return row.last().isEmpty(); });
    printTable(rows);
}

void printObjects(Format format, const QList<CreatedObject> &objects, const QString &verb)
{
    QJsonArray array;
    for (const auto &[kind, name, nameSpace] : objects) {
        if (format == Format::Table)
            printLine(u"%1 %2 %3"_s.arg(kind, nameSpace.isEmpty() ? name : nameSpace + u'/' + name, verb));
        array.append(QJsonObject{{u"kind"_s, kind}, {u"name"_s, name}, {u"namespace"_s, nameSpace}});
    }
    if (format != Format::Table)
        printData(format, array);
}

} // namespace gpuperch::cli
