#include "k8s/planning/carryover.h"

#include "k8s/manifests/original.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "k8s/planning/volumenames.h"
#include "models/domain/nodefit.h"

#include <QDir>

namespace gpuperch::k8s {

namespace {

Json merged(const Json &original, const Json &before, const Json &after, const QString &key);

QString identityIn(const Json &item, const QString &list)
{
    if (list == u"volumeMounts")
        return QDir::cleanPath(textAt(item, "mountPath"));
    if (list == u"ports")
        return QString::number(asInt(valueAt(item, "containerPort")));
    if (valueAt(item, "name").is_string())
        return textAt(item, "name");
    return QString::fromUtf8(jsonBytes(item));
}

JsonArray mergedList(JsonArray original, const JsonArray &before, const JsonArray &after, const QString &key)
{
    const auto indexIn = [&key](const JsonArray &list, const Json &item) -> qsizetype {
        const auto found =
            std::ranges::find(list, identityIn(item, key), [&key](const Json &each) { return identityIn(each, key); });
        return found == list.end() ? -1 : found - list.begin();
    };
    bool replacesWhatItLacks = false;
    for (const auto &old : before) {
        const qsizetype place = indexIn(original, old);
        if (indexIn(after, old) < 0 && place >= 0)
            original.erase(original.begin() + place);
        replacesWhatItLacks |= indexIn(after, old) < 0 && place < 0 && !valueAt(old, "name").is_string();
    }
    for (const auto &item : after) {
        const qsizetype place = indexIn(original, item);
        const qsizetype oldPlace = indexIn(before, item);
        if (place >= 0)
            original[place] = oldPlace < 0 ? item : merged(itemOf(original, place), itemOf(before, oldPlace), item, {});
        else if (oldPlace < 0 && !replacesWhatItLacks)
            original.push_back(item);
    }
    return original;
}

// A value is replaced only where the original has the old one. Elsewhere it was our assumption, or another role's own.
Json merged(const Json &original, const Json &before, const Json &after, const QString &key)
{
    if (before == after)
        return original;
    if (before.is_array() || after.is_array()) {
        const JsonArray list = mergedList(asArray(original), asArray(before), asArray(after), key);
        return list.empty() ? Json() : list;
    }
    // Half a volume would be none.
    const bool isSource =
        QStringList{u"hostPath"_s, u"nfs"_s, u"persistentVolumeClaim"_s, u"emptyDir"_s, u"valueFrom"_s}.contains(key);
    if (isSource && after.is_null())
        return after;
    if (before.is_object() || after.is_object()) {
        Json object = asObject(original);
        for (const QString &inner : keysOf(before) + keysOf(after))
            setMember(object, inner,
                      merged(memberOf(original, inner), memberOf(before, inner), memberOf(after, inner), inner));
        return object.empty() && after != Json::object() ? Json() : object;
    }
    const auto meaning = [](const Json &value) { return scalarText(value).replace("$$"_L1, "$"_L1); };
    return before.is_null() || meaning(original) == meaning(before) ? after : original;
}

JsonArray wordsIn(const Json &container)
{
    Json joined = container;
    appendAt(joined, "command", arrayAt(container, "args"));
    return arrayAt(joined, "command");
}

Json mergedContainer(const Json &original, Json before, Json after)
{
    const Json oldWords = picked(before, {"command", "args"});
    const Json newWords = picked(after, {"command", "args"});
    for (const QLatin1StringView key : {"command"_L1, "args"_L1}) {
        takeMember(before, key);
        takeMember(after, key);
    }
    Json container = asObject(merged(original, before, after, {}));
    const auto spelt = [](const Json &each) { return asTexts(Json(wordsIn(each))).replaceInStrings(u"$$", u"$"); };
    if (oldWords != newWords && spelt(original) == spelt(oldWords)) {
        for (const QLatin1StringView key : {"command"_L1, "args"_L1})
            setMember(container, key, memberOf(newWords, key));
    }
    // A device's request must equal its limit.
    Json requests = objectAt(container, "resources.requests");
    for (const QString &name : keysOf(requests)) {
        if (isAcceleratorResource(name)) {
            setMember(requests, name, memberOf(valueAt(container, "resources.limits"), name));
            setAt(container, "resources.requests", requests);
        }
    }
    return container;
}

// An amount that the main role lacked is no reason to replace another role's own, or to give a server a GPU.
void spareOwnAmounts(const Json &pod, const QString &role, const Json &before, Json &after)
{
    const bool neverTrains = role == u"PS" || role == u"Launcher" || role == u"headGroupSpec";
    Json container = mainContainerIn(after);
    for (const char *path : {"resources.requests", "resources.limits"}) {
        Json amounts = objectAt(container, path);
        for (const QString &name : keysOf(amounts)) {
            const bool isSpared =
                hasMember(objectAt(mainContainerIn(pod), path), name) || (neverTrains && isGpuResource(name));
            if (isSpared && !hasMember(objectAt(mainContainerIn(before), path), name)) {
                takeMember(amounts, name);
                setAt(container, path, amounts.empty() ? Json() : amounts);
            }
        }
    }
    setMainContainer(after, container);
}

void mergeTemplate(Json &pod, Json before, Json after)
{
    alignVolumes(pod, before, after);
    const Json container = mergedContainer(mainContainerIn(pod), mainContainerIn(before), mainContainerIn(after));
    setMainContainer(pod, container);

    // A volume that another container mounts has to stay.
    JsonArray volumes = arrayAt(after, "spec.volumes");
    for (const Json &user : objectsAt(pod, "spec.containers") + objectsAt(pod, "spec.initContainers")) {
        for (const Json &mount : objectsAt(user, "volumeMounts")) {
            const auto isMounted = [&mount](const Json &volume) {
                return valueAt(volume, "name") == valueAt(mount, "name");
            };
            if (std::ranges::none_of(std::as_const(volumes), isMounted))
                std::ranges::copy_if(objectsAt(before, "spec.volumes"), std::back_inserter(volumes), isMounted);
        }
    }
    setAt(after, "spec.volumes", volumes);
    for (Json *each : {&before, &after})
        removeAt(*each, "spec.containers");
    pod = asObject(merged(pod, before, after, {}));
}

// A rule about its own pods must come to mean the copy's.
Json withSelectorsRenamed(const Json &place, const Json &ownLabels, const QString &oldName, const QString &newName)
{
    if (place.is_array()) {
        JsonArray items;
        for (const auto &item : asArray(place))
            items.push_back(withSelectorsRenamed(item, ownLabels, oldName, newName));
        return items;
    }
    Json object = asObject(place);
    for (const QString &key : keysOf(object)) {
        const bool namesTheJob =
            memberOf(object, key) == oldName && (key.endsWith("job-name"_L1) || memberOf(ownLabels, key) == newName);
        object[jsonKey(key)] =
            namesTheJob ? newName : withSelectorsRenamed(memberOf(object, key), ownLabels, oldName, newName);
    }
    return place.is_object() ? object : place;
}

void mergeRunPolicy(Json &original, const Json &before, const Json &after)
{
    if (servedKindOf(original).kind == &jobKind()) {
        Json oldSpec = objectAt(before, "spec");
        Json newSpec = objectAt(after, "spec");
        for (Json *each : {&oldSpec, &newSpec})
            takeMember(*each, "template");
        setMember(original, "spec", merged(valueAt(original, "spec"), oldSpec, newSpec, {}));
        return;
    }
    for (const QLatin1StringView key : {"backoffLimit"_L1, "activeDeadlineSeconds"_L1, "ttlSecondsAfterFinished"_L1}) {
        if (const char *path = runPolicyPathOf(original);
            path && memberOf(valueAt(before, "spec"), key) != memberOf(valueAt(after, "spec"), key)) {
            Json policy = objectAt(original, path);
            setMember(policy, key, memberOf(valueAt(after, "spec"), key));
            setAt(original, path, policy);
        }
    }
    // Kubeflow counts only restarts in place against the limit.
    if (asInt(valueAt(after, "spec.backoffLimit")) > asInt(valueAt(before, "spec.backoffLimit"))) {
        for (const char *path : {"spec.pytorchReplicaSpecs", "spec.tfReplicaSpecs", "spec.mpiReplicaSpecs"}) {
            for (const QString &role : keysOf(objectAt(original, path))) {
                Json replicas = asObject(memberOf(objectAt(original, path), role));
                replicas["restartPolicy"] =
                    asText(valueAt(replicas, "restartPolicy"), u"Never"_s).replace("Never"_L1, "OnFailure"_L1);
                mergeAt(original, path, {{role, replicas}});
            }
        }
    }
    if (const char *path = workerCountPathOf(original);
        path && valueAt(before, "spec.parallelism") != valueAt(after, "spec.parallelism"))
        setAt(original, path,
              asInt(valueAt(original, path), 1) + asInt(valueAt(after, "spec.parallelism"))
                  - asInt(valueAt(before, "spec.parallelism")));
}

} // namespace

Json carriedOver(Json original, const Json &before, const Json &after)
{
    const Json mainTemplate = mainTemplateOf(original);
    const auto jobNameIn = [](const Json &planned) { return labelOf(planned, "app.kubernetes.io/name"_L1); };
    editRoles(original, [&](Json &pod, const QString &role) {
        Json wanted = objectAt(after, "spec.template");
        if (pod != mainTemplate || role == u"PS")
            spareOwnAmounts(pod, role, objectAt(before, "spec.template"), wanted);
        // A launcher or a server with an image of its own is no part of what the wizard shows.
        if (valueAt(mainContainerIn(pod), "image") == valueAt(mainContainerIn(mainTemplate), "image"))
            mergeTemplate(pod, objectAt(before, "spec.template"), wanted);
        for (const char *rules : {"spec.affinity", "spec.topologySpreadConstraints"})
            setAt(pod, rules,
                  withSelectorsRenamed(valueAt(pod, rules), objectAt(pod, "metadata.labels"), jobNameIn(before),
                                       jobNameIn(after)));
    });
    mergeRunPolicy(original, before, after);
    setMember(original, "metadata",
              merged(valueAt(original, "metadata"), valueAt(before, "metadata"), valueAt(after, "metadata"), {}));
    mergeAt(original, "metadata", picked(objectAt(after, "metadata"), {"name", "namespace", "ownerReferences"}));
    mergeAt(original, "metadata.annotations",
            picked(objectAt(after, "metadata.annotations"), {annotation::owner, annotation::format}));
    return original;
}

} // namespace gpuperch::k8s
