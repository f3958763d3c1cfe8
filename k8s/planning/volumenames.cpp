#include "k8s/planning/volumenames.h"

#include "base/text.h"
#include "k8s/manifests/original.h"
#include "k8s/objects/metadata.h"

#include <QDir>

namespace gpuperch::k8s {

namespace {

QList<Json> mainMountsOf(const Json &pod)
{
    return objectsAt(mainContainerIn(pod), "volumeMounts");
}

void setMainMounts(Json &pod, const QList<Json> &mounts)
{
    JsonArray array;
    std::ranges::copy(mounts, std::back_inserter(array));
    Json container = mainContainerIn(pod);
    container["volumeMounts"] = array;
    if (!mounts.isEmpty())
        setMainContainer(pod, container);
}

QString mountPointOf(const Json &mount)
{
    return QDir::cleanPath(textAt(mount, "mountPath"));
}

QString volumeNameAt(const Json &pod, const QString &path)
{
    const QList<Json> mounts = mainMountsOf(pod);
    const auto found = std::ranges::find(mounts, path, mountPointOf);
    return found == mounts.end() ? QString() : textAt(*found, "name");
}

/// Without its name; empty if there is none.
Json sourceNamed(const Json &pod, const QString &name)
{
    for (Json volume : objectsAt(pod, "spec.volumes")) {
        if (takeMember(volume, "name") == name)
            return volume;
    }
    return Json::object();
}

Json sourceAt(const Json &pod, const QString &path)
{
    return sourceNamed(pod, volumeNameAt(pod, path));
}

void moveMount(Json &pod, const QString &from, const QString &to)
{
    QList<Json> mounts = mainMountsOf(pod);
    for (Json &mount : mounts)
        mount["mountPath"] = mountPointOf(mount) == from ? to : textAt(mount, "mountPath");
    setMainMounts(pod, mounts);
}

Json renamed(Json ours, const Json &original, const Json &before)
{
    QList<Json> mounts = mainMountsOf(ours);
    JsonArray volumes;
    for (Json &mount : mounts) {
        const QString path = mountPointOf(mount);
        Json source = sourceAt(ours, path);
        QString name = volumeNameAt(before, path).isEmpty() ? QString() : volumeNameAt(original, path);
        // Another mount of the same volume must not change with this one.
        const bool isShared =
            std::ranges::count(mainMountsOf(original), name, [](const Json &each) { return textAt(each, "name"); }) > 1;
        if (name.isEmpty() || (isShared && source != sourceAt(before, path))) {
            // It keeps our name if it can, since an init container may use that.
            for (name = textAt(mount, "name"); !sourceNamed(original, name).empty();)
                name += "-new"_L1;
        }
        mount["name"] = name;
        source["name"] = name;
        volumes.push_back(source);
    }
    setMainMounts(ours, mounts);
    setAt(ours, "spec.volumes", volumes);
    return ours;
}

} // namespace

void alignVolumes(Json &original, Json &before, Json &after)
{
    for (const Json &old : mainMountsOf(before)) {
        for (const Json &mount : mainMountsOf(after)) {
            const QString from = mountPointOf(old);
            const QString to = mountPointOf(mount);
            if (volumeNameAt(after, from).isEmpty() && volumeNameAt(original, to).isEmpty()
                && sourceAt(before, from) == sourceAt(after, to)) {
                moveMount(original, from, to);
                moveMount(before, from, to);
            }
        }
    }
    after = renamed(after, original, before);
    before = renamed(before, original, before);
}

} // namespace gpuperch::k8s
