#include "k8s/objects/records.h"

#include "k8s/api/resource.h"
#include "k8s/objects/devicerecords.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/maincontainer.h"
#include "k8s/objects/messagerules.h"
#include "k8s/objects/statusrules.h"

#include <QDir>
#include <QRegularExpression>

namespace gpuperch::k8s {

namespace {

QString subjectOf(const JsonView &event)
{
    const JsonView subject = event["involvedObject"];
    if (subject["kind"].utf8() == resource::claims.kind)
        return claimSubject(subject["namespace"].string(), subject["name"].string());
    // KAI names a workload's PodGroup after the workload's uid.
    static const QRegularExpression kaiGroupName(uR"(\Apg-.*([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}))"_s);
    const QString owner =
        subject["kind"].utf8() == "PodGroup" ? kaiGroupName.match(subject["name"].string()).captured(1) : QString();
    return owner.isEmpty() ? subject["uid"].string() : owner;
}

// Most containers do not, and this spares decoding their words.
bool mentionsTensorBoard(const JsonView &container)
{
    const auto mentions = [](const JsonView &word) {
        return word.utf8().find("tensorboard") != std::string_view::npos;
    };
    return std::ranges::any_of(container["command"].items(), mentions)
           || std::ranges::any_of(container["args"].items(), mentions);
}

} // namespace

OwnerRef OwnerRef::decode(const JsonView &reference)
{
    return {reference["apiVersion"].string(), reference["kind"].string(), reference["name"].string(),
            reference["uid"].string()};
}

QStringList deviceClaimsOf(const QString &nameSpace, const JsonView &podSpec)
{
    QStringList keys;
    for (const JsonView &claim : podSpec["resourceClaims"].items()) {
        const JsonView model = claim["resourceClaimTemplateName"];
        keys.append(model.exists() ? claimTemplateKey(nameSpace, model.string())
                                   : claimSubject(nameSpace, claim["resourceClaimName"].string()));
    }
    return keys;
}

QString deploymentKey(const QString &nameSpace, const QString &name)
{
    return labelKey(nameSpace, "Deployment"_L1, name);
}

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

JsonView mainContainerOf(const JsonView &pod)
{
    const std::vector<JsonView> containers = pod["spec"]["containers"].items();
    if (containers.size() < 2)
        return containers.empty() ? JsonView() : containers.front();
    const std::string_view named = pod["metadata"]["annotations"][defaultContainerKey].utf8();
    return std::ranges::max(containers, {},
                            [named](const JsonView &each) { return rankAsMainContainer(each["name"].utf8(), named); });
}

BucketAccess bucketIn(const JsonView &annotations)
{
    return {annotations.at(annotation::bucketSecret).string(), annotations.at(annotation::bucketEndpoint).string()};
}

EventRecord EventRecord::decode(const JsonView &event)
{
    const QString reason = event["reason"].string();
    const QString said = event["message"].string();
    return {.uid = event["metadata"]["uid"].string(),
            .subject = subjectOf(event),
            .lastSeenAt = std::max(event["lastTimestamp"].time(), event["metadata"]["creationTimestamp"].time()),
            .isPull = reason == u"Pulling",
            .problem = readWarning(reason, said),
            .scaling = readScaling(reason, said),
            .preemption = readPreemption(reason, said)};
}

ViewerRecord ViewerRecord::decode(const JsonView &viewer)
{
    const JsonView annotations = viewer["metadata"]["annotations"];
    const JsonView spec = viewer["spec"];
    const JsonView podSpec = spec["template"]["spec"];
    const bool isQueued = viewer["metadata"]["labels"].at(label::kueueQueue).exists();
    return {.uid = viewer["metadata"]["uid"].string(),
            .ownerUid = controllerOf(viewer)["uid"].string(),
            .logDir = annotations.at(annotation::logDir).string(),
            .bucket = bucketIn(annotations),
            .sharedPrefix = boardIn(podSpec).value_or(BoardCommand()).pathPrefix,
            .isStopped = spec["replicas"].integer(1) == 0 || (spec["suspend"].boolean() && !isQueued),
            .needsTrainer = podSpec["affinity"]["podAffinity"].exists(),
            .refusal = conditionOf(viewer, "ReplicaFailure")["message"].string(),
            // The items of a list do not say their kind.
            .isJob = !spec["strategy"].exists(),
            .hasEnded = conditionOf(viewer, "FailureTarget").exists() || conditionOf(viewer, "Failed").exists(),
            .claims = claimsOf(podSpec),
            .isQueued = isQueued};
}

QStringList wordsOf(const JsonView &container)
{
    return (container["command"].strings() + container["args"].strings()).replaceInStrings(u"$$", u"$");
}

std::optional<BoardCommand> boardIn(const JsonView &podSpec)
{
    for (const char *list : {"containers", "initContainers"}) {
        for (const JsonView &container : podSpec[list].items()) {
            if (!mentionsTensorBoard(container))
                continue;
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

QString podsNotSucceededIn(const QString &nameSpace)
{
    return resource::pods.selected(nameSpace, u"status.phase!=Succeeded"_s);
}

QString noticesIn(const QString &nameSpace)
{
    // A selector cannot name several reasons, but it can leave out those that every pod and job gives rise to.
    QStringList terms{u"type=Normal"_s};
    for (const auto *usual : {"Scheduled", "Pulled", "Created", "Started", "Killing", "BackOff", "Completed",
                              "SuccessfulCreate", "SuccessfulDelete", "Suspended", "Resumed", "ScalingReplicaSet"})
        terms.append("reason!="_L1 + QLatin1StringView(usual));
    return resource::events.selected(nameSpace, terms.join(u','));
}

QString warningsIn(const QString &nameSpace)
{
    // The two commonest warnings only repeat what the pod's status says.
    return resource::events.selected(nameSpace, u"type=Warning,source!=default-scheduler,reason!=BackOff"_s);
}

} // namespace gpuperch::k8s
