#include "k8s/rows/boardrecord.h"

#include "k8s/objects/labels.h"
#include "k8s/objects/statusrules.h"
#include "k8s/rows/destination.h"

namespace gpuperch::k8s {
namespace {

QString originOfForeign(const JsonView &metadata)
{
    for (const JsonView &owner : metadata["ownerReferences"].items()) {
        if (owner["kind"].utf8() == "Tensorboard")
            return u"Kubeflow"_s;
        if (owner["kind"].utf8() == "Viewer")
            return u"Kubeflow Pipelines"_s;
    }
    const std::string_view name = metadata["name"].utf8();
    return name.starts_with("tfboard-") || name == "submarine-tensorboard" ? u"Submarine"_s : Tr::tr("Other");
}

QString selectorIn(const JsonView &selector)
{
    QStringList terms;
    for (const auto &[key, value] : selector["matchLabels"].fields())
        terms.append(QString::fromUtf8(QByteArrayView(key)) + u'=' + value.string());
    for (const JsonView &term : selector["matchExpressions"].items()) {
        const QString key = term["key"].string();
        const QString test = term["operator"].string().toLower();
        if (test.endsWith("in"_L1))
            terms.append(u"%1 %2 (%3)"_s.arg(key, test, term["values"].strings().join(u',')));
        else
            terms.append(test == u"exists" ? key : u'!' + key);
    }
    return terms.join(u',');
}

/// Returns whether it is a job's viewer.
bool readViewer(const JsonView &metadata, Board &row)
{
    const QString job = metadata["labels"].at(label::viewerOf).string();
    if (job.isEmpty())
        return false;
    row.name = row.ref.name = job;
    row.origin = Tr::tr("Job");
    row.isOurs = row.canBeShared = true;
    return true;
}

// The annotation leaves out the path's secret.
QString sharedUrlOf(const JsonView &metadata, const BoardCommand &command)
{
    const QString noted = metadata["annotations"].at(annotation::sharedUrl).string();
    return noted.isEmpty() ? noted : QUrl(noted).resolved(QUrl(command.pathPrefix + u'/')).toString();
}

void readDeployment(const JsonView &deployment, const BoardCommand &command, Board &row)
{
    const JsonView metadata = deployment["metadata"];
    const bool isStopped = deployment["spec"]["replicas"].integer(1) == 0;
    const bool isReady = deployment["status"]["readyReplicas"].integer() > 0;
    row.progress = {isStopped ? JobState::Suspended : isReady ? JobState::Running : JobState::Starting};
    if (readViewer(metadata, row)) {
        row.sharedUrl = sharedUrlOf(metadata, command);
    } else {
        row.ref.name = deploymentPrefix + row.name;
        row.origin = originOfForeign(metadata);
    }
}

bool readJob(const JsonView &job, Board &row)
{
    const JobRecord record = JobRecord::decode(job);
    row.progress = record.row.progress;
    if (row.progress.state == JobState::Pending)
        row.progress.state = record.hasReadyPod ? JobState::Running : JobState::Starting;
    row.logDir = record.row.logDir;
    if (readViewer(job["metadata"], row))
        return true;
    row.isOurs = record.isStandaloneBoard;
    row.origin = record.isStandaloneBoard ? Tr::tr("On demand") : Tr::tr("Job");
    if (const qint64 start = job["status"]["startTime"].time();
        start > 0 && row.progress.state != JobState::Suspended && job["spec"]["activeDeadlineSeconds"].exists())
        row.expiresAt = start + job["spec"]["activeDeadlineSeconds"].integer();
    return !record.usesViewer();
}

// A Deployment's pods come and go, so it stands for them.
bool readPod(const JsonView &pod, Board &row)
{
    row.ref.name = podPrefix + row.name;
    row.origin = originOfForeign(pod["metadata"]);
    row.progress = podProgress(pod);
    return std::ranges::none_of(pod["metadata"]["ownerReferences"].items(),
                                [](const JsonView &owner) { return owner["kind"].utf8() == "ReplicaSet"; });
}

} // namespace

BoardRecord BoardRecord::decode(const JsonView &object)
{
    const JsonView metadata = object["metadata"];
    const JsonView spec = object["spec"];
    // The items of a list do not say their kind.
    const bool isPod = spec["containers"].exists();
    const bool isDeployment = spec["strategy"].exists();
    BoardRecord record{metadata["uid"].string()};
    const std::optional<BoardCommand> command = boardIn(isPod ? spec : spec["template"]["spec"]);
    if (!command || metadata["deletionTimestamp"].exists())
        return record;

    Board row{.ref = {metadata["namespace"].string(), metadata["name"].string()},
              .name = metadata["name"].string(),
              .logDir = command->logDir,
              .createdAt = metadata["creationTimestamp"].time()};
    if (isDeployment)
        readDeployment(object, *command, row);
    if ((isDeployment || (isPod ? readPod(object, row) : readJob(object, row))) && !hasEnded(row.progress.state))
        record.row = row;
    record.command = *command;
    record.podSelector = selectorIn(spec["selector"]);
    return record;
}

} // namespace gpuperch::k8s
