#include "app/cli/joboutput.h"

#include "base/duration.h"
#include "base/json.h"
#include "base/shellwords.h"

#include <QDateTime>

namespace gpuperch::cli {
namespace {

Json gpuPartsJson(const Job &job)
{
    Json parts = Json::object();
    for (const auto [resource, amount] : job.gpuParts.asKeyValueRange())
        setMember(parts, resource, amount);
    return parts;
}

Json withProgress(Json object, const Progress &progress)
{
    object["state"] = nameOf(progress.state);
    object["reason"] = nameOf(progress.reason);
    object["message"] = progress.message;
    return object;
}

Json toJson(const StepProgress &progress)
{
    return {{"step", progress.step},
            {"total", progress.total},
            {"secondsLeft", progress.secondsLeft ? Json(*progress.secondsLeft) : Json()}};
}

Json toJson(const Job &job)
{
    return withProgress({{u"name"_s, job.name},
                         {u"namespace"_s, job.nameSpace},
                         {u"kind"_s, job.kind},
                         {u"type"_s, nameOf(job.type)},
                         {u"gpus"_s, job.gpus},
                         {u"gpuParts"_s, gpuPartsJson(job)},
                         {u"image"_s, job.image},
                         {u"owner"_s, job.owner},
                         {u"nodes"_s, jsonArrayOf(job.nodes)},
                         {u"createdAt"_s, timeValue(job.createdAt)},
                         {u"finishedAt"_s, timeValue(job.finishedAt)},
                         {u"tensorboard"_s, job.hasBoard},
                         {u"logdir"_s, job.logDir},
                         {u"queue"_s, job.queue},
                         {u"sweep"_s, job.sweep},
                         {u"runDir"_s, job.runDir},
                         {u"code"_s, job.code},
                         {u"progress"_s, job.reported ? toJson(*job.reported) : Json()}},
                        job.progress);
}

Json toJson(const JobDetails &details)
{
    JsonArray volumes;
    for (const JobDetails::Mount &mount : details.mounts)
        volumes.push_back(Json{{"source", mount.source}, {"path", mount.path}, {"readOnly", mount.readOnly}});
    JsonArray pods;
    for (const Replica &replica : details.job.replicas)
        pods.push_back(withProgress({{u"name"_s, replica.name}, {u"title"_s, replica.title}, {u"node"_s, replica.node}},
                                    replica.progress));

    Json object = toJson(details.job);
    object["evidence"] = details.job.progress.evidence;
    object["command"] = jsonArrayOf(details.command);
    object["workingDir"] = details.workingDir;
    object["volumes"] = volumes;
    object["pods"] = pods;
    return object;
}

// The remedy of its diagnosis, where one command is all that it takes.
QString remedyCommandOf(const Job &job)
{
    const Remedy &remedy = job.progress.remedy;
    const QHash<Remedy::Action, QStringList> commands{
        {Remedy::UseGpus, {u"clone"_s, job.name, u"-g"_s, remedy.value}},
        {Remedy::Tolerate, {u"clone"_s, job.name, u"--toleration"_s, remedy.value}},
        {Remedy::RaiseMemory, {u"clone"_s, job.name, u"--memory-limit"_s, u"SIZE"_s}},
        {Remedy::EnlargeSharedMemory, {u"clone"_s, job.name, u"--shm-size"_s, u"SIZE"_s}},
        {Remedy::RaiseTimeLimit, {u"clone"_s, job.name, u"--time-limit"_s, u"TIME"_s}},
        {Remedy::EditImage, {u"clone"_s, job.name, u"-i"_s, u"IMAGE"_s}},
        {Remedy::StopBoard, {u"tensorboard"_s, remedy.value, u"--stop"_s}},
        {Remedy::ShowLogs, {u"logs"_s, job.name}},
        {Remedy::RunAgain, {u"clone"_s, job.name}},
        {Remedy::RunElsewhere, {u"clone"_s, job.name, u"--elsewhere"_s}},
    };
    const QStringList words = commands.value(remedy.action);
    const QStringList place = job.nameSpace.isEmpty() ? QStringList() : QStringList{u"-n"_s, job.nameSpace};
    return words.isEmpty() ? QString() : joinShellWords(QStringList{u"gpuperch"_s} + words + place);
}

QString ageOf(const Job &job)
{
    return ageText(job.createdAt).remove(u' ');
}

} // namespace

Printout jobList(Format format, const QList<JobPtr> &jobs, const QString &teamHeading)
{
    if (format != Format::Table) {
        JsonArray array;
        for (const JobPtr &job : jobs)
            array.push_back(toJson(*job));
        return {.data = std::move(array)};
    }
    const qsizetype firstColumn = teamHeading.isEmpty() ? 1 : 0;
    QList<QStringList> rows{
        u"%1 NAME STATE GPUS KIND IMAGE OWNER NODE AGE REASON"_s.arg(teamHeading).split(u' ').sliced(firstColumn)};
    for (const JobPtr &job : jobs) {
        const QStringList row{orDash(job->team()),
                              job->name,
                              nameOf(job->progress.state),
                              job->gpusText(),
                              job->kind,
                              orDash(job->image),
                              orDash(job->owner),
                              orDash(job->nodes.join(u',')),
                              ageOf(*job),
                              job->progress.message.isEmpty() && job->reported ? job->reported->text()
                                                                               : job->progress.message};
        rows.append(row.sliced(firstColumn));
    }
    return {.table = rows};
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
        {Tr::tr("Queue"), job.queue},
        {Tr::tr("Sweep"), job.sweep},
        {Tr::tr("Kind"), job.kind},
        {Tr::tr("Type"), nameOf(job.type)},
        {Tr::tr("State"), nameOf(job.progress.state)},
        {Tr::tr("Reason"), job.progress.message},
        {Tr::tr("Progress"), job.reported ? job.reported->text() : QString()},
        {Tr::tr("Try"), remedyCommandOf(job)},
        {Tr::tr("Owner"), job.owner},
        {Tr::tr("Age"), ageOf(job)},
        {Tr::tr("Image"), job.image},
        {Tr::tr("Command"), joinShellWords(details.command)},
        {Tr::tr("Directory"), details.workingDir},
        {Tr::tr("Code"), job.code},
        {Tr::tr("GPUs"), job.gpusText()},
        {Tr::tr("CPU"), details.cpu},
        {Tr::tr("Memory"), details.memory},
        {Tr::tr("TensorBoard"), job.logDir},
        {Tr::tr("Its trouble"), job.board.trouble},
    };
    for (const JobDetails::Mount &mount : details.mounts)
        rows.append({Tr::tr("Volume"), mount.text()});
    for (const Replica &replica : details.job.replicas)
        rows.append({job.nameSpace.isEmpty() ? Tr::tr("Container") : Tr::tr("Pod"),
                     QStringList{replica.name, nameOf(replica.progress.state), replica.node,
                                 job.replicas.size() > 1 ? replica.progress.message : QString()}
                         .join(u"  ")
                         .trimmed()});
    for (const QString &line : job.progress.evidence.split(u'\n'))
        rows.append({Tr::tr("Evidence"), line});
    rows.removeIf([](const QStringList &row) { return row.last().isEmpty(); });
    printTable(rows);
}

void printEvents(Format format, const QList<JobEvent> &events)
{
    JsonArray array;
    QList<QStringList> rows{u"AGE TYPE REASON SUBJECT COUNT MESSAGE"_s.split(u' ')};
    for (const JobEvent &event : events) {
        const QString type = event.isWarning ? u"Warning"_s : u"Normal"_s;
        array.push_back(Json{{"firstAt", timeValue(event.firstAt)},
                             {"lastAt", timeValue(event.lastAt)},
                             {"count", event.count},
                             {"type", type},
                             {"reason", event.reason},
                             {"subject", event.subject},
                             {"message", event.message}});
        rows.append({ageText(event.firstAt).remove(u' '), type, event.reason, event.subject,
                     QString::number(event.count), event.message});
    }
    format == Format::Table ? printTable(rows) : printData(format, array);
}

void printObjects(Format format, const QList<CreatedObject> &objects, const QString &verb)
{
    JsonArray array;
    for (const auto &[kind, name, nameSpace] : objects) {
        if (format == Format::Table)
            printLine(u"%1 %2 %3"_s.arg(kind, nameSpace.isEmpty() ? name : nameSpace + u'/' + name, verb));
        array.push_back(Json{{"kind", kind}, {"name", name}, {"namespace", nameSpace}});
    }
    if (format != Format::Table)
        printData(format, array);
}

} // namespace gpuperch::cli
