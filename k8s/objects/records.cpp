#include "k8s/objects/records.h"

#include "k8s/api/resource.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/messagerules.h"
#include "k8s/objects/statusrules.h"

#include <QDir>

namespace gpuperch::k8s {
JsonView controllerOf(const JsonView &object)
{
    const std::vector<JsonView> owners = object["metadata"]["ownerReferences"].items();
    const auto controller =
        std::ranges::find_if(owners, [](const JsonView &owner) { return owner["controller"].boolean(); });
    return controller != owners.end() ? *controller : owners.empty() ? JsonView() : owners.front();
}

QString labelKey(const QString &nameSpace, QLatin1StringView label, const QString &value)
{
    return value.isEmpty() ? QString() : nameSpace + u' ' + label + u'=' + value;
}

QString claimSubject(const QString &nameSpace, const QString &claim)
{
    return nameSpace + u'/' + claim;
}

QStringList claimsOf(const JsonView &podSpec)
{
    QStringList claims;
    for (const JsonView &volume : podSpec["volumes"].items()) {
        if (const JsonView claim = volume["persistentVolumeClaim"]; claim.exists())
            claims.append(claim["claimName"].string());
    }
    return claims;
}

// Argo puts a helper first.
JsonView mainContainerOf(const JsonView &podSpec)
{
    const std::vector<JsonView> containers = podSpec["containers"].items();
    const auto named =
        std::ranges::find_if(containers, [](const JsonView &each) { return each["name"].utf8() == "main"; });
    return named != containers.end() ? *named : containers.empty() ? JsonView() : containers.front();
}

BucketAccess bucketIn(const JsonView &annotations)
{
    return {annotations.at(annotation::bucketSecret).string(), annotations.at(annotation::bucketEndpoint).string()};
}

EventRecord EventRecord::decode(const JsonView &event)
{
    const JsonView subject = event["involvedObject"];
    return {.uid = event["metadata"]["uid"].string(),
            .subject = subject["kind"].utf8() == resource::claims.kind
                           ? claimSubject(subject["namespace"].string(), subject["name"].string())
                           : subject["uid"].string(),
            .lastSeenAt = std::max(event["lastTimestamp"].time(), event["metadata"]["creationTimestamp"].time()),
            .isPull = event["reason"].utf8() == "Pulling",
            .problem = readWarning(event["reason"].string(), event["message"].string())};
}

ViewerRecord ViewerRecord::decode(const JsonView &viewer)
{
    const JsonView annotations = viewer["metadata"]["annotations"];
    const JsonView spec = viewer["spec"];
    const JsonView podSpec = spec["template"]["spec"];
    return {.uid = viewer["metadata"]["uid"].string(),
            .ownerUid = controllerOf(viewer)["uid"].string(),
            .logDir = annotations.at(annotation::logDir).string(),
            .bucket = bucketIn(annotations),
            .sharedPrefix = boardIn(podSpec).value_or(BoardCommand()).pathPrefix,
            .isStopped = spec["replicas"].integer(1) == 0 || spec["suspend"].boolean(),
            .needsTrainer = podSpec["affinity"]["podAffinity"].exists(),
            .refusal = conditionOf(viewer, "ReplicaFailure")["message"].string(),
            // The items of a list do not say their kind.
            .isJob = !spec["strategy"].exists(),
            .hasEnded = conditionOf(viewer, "FailureTarget").exists() || conditionOf(viewer, "Failed").exists(),
            .claims = claimsOf(podSpec)};
}

QStringList wordsOf(const JsonView &container)
{
    return (container["command"].strings() + container["args"].strings()).replaceInStrings(u"$$", u"$");
}

std::optional<BoardCommand> boardIn(const JsonView &podSpec)
{
    for (const char *list : {"containers", "initContainers"}) {
        for (const JsonView &container : podSpec[list].items()) {
            std::optional<BoardCommand> board = BoardCommand::recognise(wordsOf(container));
            if (!board)
                continue;
            const QString workingDir = container["workingDir"].string();
            if (!workingDir.isEmpty() && !board->logDir.startsWith(u'/') && !board->logDir.contains(u':'))
                board->logDir = QDir::cleanPath(workingDir + u'/' + board->logDir);
            return board;
        }
    }
    return std::nullopt;
}

QString usersJobsIn(const QString &nameSpace)
{
    return resource::jobs.labelled(nameSpace,
                                   u"%1 notin (%2,%3)"_s.arg(label::type, label::viewerType, label::helperType));
}

QString ownJobsIn(const QString &nameSpace)
{
    return resource::jobs.labelled(nameSpace,
                                   u"%1 in (%2,%3)"_s.arg(label::type, label::viewerType, label::helperType));
}

QString podsOfJob(const QString &nameSpace, const QString &jobName)
{
    return resource::pods.labelled(nameSpace, "job-name="_L1 + jobName);
}

QString pullsIn(const QString &nameSpace)
{
    return resource::events.selected(nameSpace, u"reason=Pulling"_s);
}

QString warningsIn(const QString &nameSpace)
{
    // The two commonest warnings only repeat what the pod's status says.
    return resource::events.selected(nameSpace, u"type=Warning,reason!=FailedScheduling,reason!=BackOff"_s);
}

} // namespace gpuperch::k8s
