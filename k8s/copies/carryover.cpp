#include "k8s/copies/carryover.h"

#include "k8s/api/objects.h"
#include "k8s/copies/original.h"
#include "k8s/kinds/discovery.h"
#include "k8s/kinds/podsets.h"
#include "k8s/labels.h"

#include <QDir>

namespace gpuperch::k8s {

namespace {

QJsonValue merged(const QJsonValue &original, const QJsonValue &before, const QJsonValue &after, const QString &key);

QString identityIn(const QJsonValue &item, const QString &list)
{
    if (list == u"volumeMounts")
        return QDir::cleanPath(textAt(item, "mountPath"));
    if (list == u"ports")
        return QString::number(item["containerPort"_L1].toInt());
    if (item["name"_L1].isString())
        return textAt(item, "name");
    return QString::fromUtf8(QJsonDocument(QJsonArray{item}).toJson(QJsonDocument::Compact));
}

QJsonArray mergedList(QJsonArray original, const QJsonArray &before, const QJsonArray &after, const QString &key)
{
    const auto indexIn = [&key](const QJsonArray &list, const QJsonValue &item) -> qsizetype {
        const auto found = std::ranges::find(list, identityIn(item, key),
                                             [&key](const QJsonValue &each) { return identityIn(each, key); });
        return found == list.end() ? -1 : found - list.begin();
    };
    bool replacesWhatItLacks = false;
    for (const auto &old : before) {
        const qsizetype place = indexIn(original, old);
        if (indexIn(after, old) < 0 && place >= 0)
            original.removeAt(place);
        replacesWhatItLacks |= indexIn(after, old) < 0 && place < 0 && !old["name"_L1].isString();
    }
    for (const auto &item : after) {
        const qsizetype place = indexIn(original, item);
        const qsizetype oldPlace = indexIn(before, item);
        if (place >= 0)
            original[place] = oldPlace < 0 ? item : merged(original.at(place), before[oldPlace], item, {});
        else if (oldPlace < 0 && !replacesWhatItLacks)
            original.append(item);
    }
    return original;
}

// A value is replaced only where the original has the old one. Elsewhere it was our assumption, or another role's own.
QJsonValue merged(const QJsonValue &original, const QJsonValue &before, const QJsonValue &after, const QString &key)
{
    if (before == after)
        return original;
    if (before.isArray() || after.isArray()) {
        const QJsonArray list = mergedList(original.toArray(), before.toArray(), after.toArray(), key);
        return list.isEmpty() ? QJsonValue(QJsonValue::Undefined) : list;
    }
    // Half a volume would be none.
    const bool isSource =
        QStringList{u"hostPath"_s, u"nfs"_s, u"persistentVolumeClaim"_s, u"emptyDir"_s, u"valueFrom"_s}.contains(key);
    if (isSource && after.isUndefined())
        return after;
    if (before.isObject() || after.isObject()) {
        QJsonObject object = original.toObject();
        for (const QString &inner : before.toObject().keys() + after.toObject().keys())
            object.insert(inner, merged(original[inner], before[inner], after[inner], inner));
        return object.isEmpty() && after != QJsonObject() ? QJsonValue(QJsonValue::Undefined) : object;
    }
    return before.isUndefined() || original.toVariant().toString() == before.toVariant().toString() ? after : original;
}

QJsonObject mainContainerIn(const QJsonObject &pod)
{
    return objectsAt(pod, "spec.containers").value(mainContainerIndex(pod));
}

void setMainContainer(QJsonObject &pod, const QJsonObject &container)
{
    QJsonArray containers = valueAt(pod, "spec.containers").toArray();
    if (containers.isEmpty())
        return;
    containers[mainContainerIndex(pod)] = container;
    setAt(pod, "spec.containers", containers);
}

// Our volumes are named by their position, which the original's are not.
QJsonObject withVolumeNamesOf(const QJsonObject &original, const QJsonObject &ours, const QJsonObject &before)
{
    const auto volumeNamed = [](const QJsonObject &pod, const QString &name) {
        const QList<QJsonObject> volumes = objectsAt(pod, "spec.volumes");
        const auto found =
            std::ranges::find(volumes, name, [](const QJsonObject &each) { return textAt(each, "name"); });
        QJsonObject source = found == volumes.end() ? QJsonObject() : *found;
        source.remove("name"_L1);
        return source;
    };
    const auto nameAt = [](const QJsonObject &pod, const QString &path) {
        for (const QJsonObject &mount : objectsAt(mainContainerIn(pod), "volumeMounts")) {
            if (identityIn(mount, u"volumeMounts"_s) == path)
                return textAt(mount, "name");
        }
        return QString();
    };

    QJsonObject pod = ours;
    QJsonObject container = mainContainerIn(ours);
    QJsonArray mounts;
    QJsonArray volumes;
    QHash<QString, QString> newNames;
    for (QJsonObject mount : objectsAt(container, "volumeMounts")) {
        const QString path = textAt(mount, "mountPath");
        const QString ourName = textAt(mount, "name");
        QJsonObject source = volumeNamed(ours, ourName);
        const bool isInherited = !nameAt(before, path).isEmpty() && !nameAt(original, path).isEmpty();
        QString name = isInherited ? nameAt(original, path) : ourName;
        // A new one keeps our name if it can, since an init container may use that.
        while (!isInherited && !volumeNamed(original, name).isEmpty())
            name += "-new"_L1;
        mount["name"_L1] = newNames.value(ourName, name) != name && !isInherited ? newNames[ourName] : name;
        newNames.insert(ourName, mount.value("name"_L1).toString());
        source["name"_L1] = mount.value("name"_L1);
        mounts.append(mount);
        volumes.append(source);
    }
    container["volumeMounts"_L1] = mounts;
    setMainContainer(pod, container);
    setAt(pod, "spec.volumes", volumes);
    return pod;
}

QJsonArray wordsIn(const QJsonObject &container)
{
    QJsonObject joined = container;
    appendAt(joined, "command", container["args"_L1].toArray());
    return joined.value("command"_L1).toArray();
}

QJsonObject mergedContainer(const QJsonObject &original, QJsonObject before, QJsonObject after)
{
    const QJsonObject oldWords = picked(before, {"command"_L1, "args"_L1});
    const QJsonObject newWords = picked(after, {"command"_L1, "args"_L1});
    for (const QLatin1StringView key : {"command"_L1, "args"_L1}) {
        before.remove(key);
        after.remove(key);
    }
    QJsonObject container = merged(original, before, after, {}).toObject();
    const auto spelt = [](const QJsonObject &each) {
        return QJsonValue(wordsIn(each)).toVariant().toStringList().replaceInStrings(u"$$", u"$");
    };
    if (oldWords != newWords && spelt(original) == spelt(oldWords)) {
        for (const QLatin1StringView key : {"command"_L1, "args"_L1})
            container.insert(key, newWords[key]);
    }
    // A device's request must equal its limit.
    constexpr auto gpu = "nvidia.com/gpu"_L1;
    if (QJsonObject requests = objectAt(container, "resources.requests"); requests.contains(gpu)) {
        requests.insert(gpu, valueAt(container, "resources.limits")[gpu]);
        setAt(container, "resources.requests", requests);
    }
    return container;
}

void mergeTemplate(QJsonObject &pod, const QJsonObject &plannedBefore, const QJsonObject &plannedAfter)
{
    QJsonObject before = withVolumeNamesOf(pod, plannedBefore, plannedBefore);
    QJsonObject after = withVolumeNamesOf(pod, plannedAfter, plannedBefore);
    const QJsonObject container =
        mergedContainer(mainContainerIn(pod), mainContainerIn(before), mainContainerIn(after));
    setMainContainer(pod, container);

    // A volume that another container mounts has to stay.
    QJsonArray volumes = valueAt(after, "spec.volumes").toArray();
    for (const QJsonObject &user : objectsAt(pod, "spec.containers") + objectsAt(pod, "spec.initContainers")) {
        for (const QJsonObject &mount : objectsAt(user, "volumeMounts")) {
            const auto isMounted = [&mount](const QJsonValue &volume) { return volume["name"_L1] == mount["name"_L1]; };
            if (std::ranges::none_of(std::as_const(volumes), isMounted))
                std::ranges::copy_if(objectsAt(before, "spec.volumes"), std::back_inserter(volumes), isMounted);
        }
    }
    setAt(after, "spec.volumes", volumes);
    for (QJsonObject *each : {&before, &after})
        setAt(*each, "spec.containers", QJsonValue::Undefined);
    pod = merged(pod, before, after, {}).toObject();
}

// A rule about its own pods must come to mean the copy's.
QJsonValue withSelectorsRenamed(const QJsonValue &place, const QJsonObject &ownLabels, const QString &oldName,
                                const QString &newName)
{
    if (place.isArray()) {
        QJsonArray items;
        for (const auto &item : place.toArray())
            items.append(withSelectorsRenamed(item, ownLabels, oldName, newName));
        return items;
    }
    QJsonObject object = place.toObject();
    for (const QString &key : object.keys()) {
        const bool namesTheJob =
            object.value(key) == oldName && (key.endsWith("job-name"_L1) || ownLabels[key] == newName);
        object[key] = namesTheJob ? newName : withSelectorsRenamed(object.value(key), ownLabels, oldName, newName);
    }
    return place.isObject() ? object : place;
}

void mergeRunPolicy(QJsonObject &original, const QJsonObject &before, const QJsonObject &after)
{
    if (servedKindOf(original).kind == &jobKind()) {
        QJsonObject oldSpec = objectAt(before, "spec");
        QJsonObject newSpec = objectAt(after, "spec");
        for (QJsonObject *each : {&oldSpec, &newSpec})
            each->remove("template"_L1);
        original["spec"_L1] = merged(original.value("spec"_L1), oldSpec, newSpec, {});
        return;
    }
    for (const QLatin1StringView key : {"backoffLimit"_L1, "activeDeadlineSeconds"_L1, "ttlSecondsAfterFinished"_L1}) {
        if (const char *path = runPolicyPathOf(original); path && before["spec"_L1][key] != after["spec"_L1][key]) {
            QJsonObject policy = objectAt(original, path);
            policy.insert(key, after["spec"_L1][key]);
            setAt(original, path, policy);
        }
    }
    if (const char *path = workerCountPathOf(original);
        path && valueAt(before, "spec.parallelism") != valueAt(after, "spec.parallelism"))
        setAt(original, path,
              valueAt(original, path).toInt(1) + valueAt(after, "spec.parallelism").toInt()
                  - valueAt(before, "spec.parallelism").toInt());
}

} // namespace

QJsonObject carriedOver(QJsonObject original, const QJsonObject &before, const QJsonObject &after)
{
    const QJsonObject main = mainContainerIn(mainTemplateOf(original));
    editTemplates(original, [&](QJsonObject &pod) {
        // A launcher or a server with an image of its own is no part of what the wizard shows.
        if (mainContainerIn(pod).value("image"_L1) == main["image"_L1])
            mergeTemplate(pod, objectAt(before, "spec.template"), objectAt(after, "spec.template"));
        for (const char *rules : {"spec.affinity", "spec.topologySpreadConstraints"})
            setAt(pod, rules,
                  withSelectorsRenamed(valueAt(pod, rules), objectAt(pod, "metadata.labels"), nameIn(before),
                                       nameIn(after)));
    });
    mergeRunPolicy(original, before, after);
    original["metadata"_L1] = merged(original.value("metadata"_L1), before["metadata"_L1], after["metadata"_L1], {});
    mergeAt(original, "metadata",
            picked(objectAt(after, "metadata"), {"name"_L1, "namespace"_L1, "ownerReferences"_L1}));
    mergeAt(original, "metadata.annotations",
            picked(objectAt(after, "metadata.annotations"), {annotation::owner, annotation::format}));
    return original;
}

} // namespace gpuperch::k8s
