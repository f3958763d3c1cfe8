#include "k8s/manifests/podvolumes.h"

#include "k8s/api/resource.h"
#include "k8s/objects/metadata.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>

namespace gpuperch::k8s {
namespace {

constexpr auto sharedMemoryVolume = "shared-memory"_L1;
constexpr auto homeVolume = "home"_L1;

// The login comes through a helper, so that it reaches neither a command line nor the checkout's configuration.
constexpr auto checkoutScript = R"(set -e
login='!f() { echo "username=${GIT_USERNAME:-git}"; echo "password=$GIT_PASSWORD"; }; f'
git -c safe.directory='*' -c credential.helper="$login" clone ${3:+--branch "$3"} -- "$1" "$2"
[ -z "$4" ] || git -c safe.directory='*' -C "$2" checkout --quiet --detach "$4")"_L1;

QString volumeName(qsizetype index)
{
    return u"volume-%1"_s.arg(index);
}

Json claimSpecOf(const Volume &volume)
{
    Json claim = compact(
        {{u"accessModes"_s, JsonArray{accessModeName(volume.access)}}, {u"storageClassName"_s, volume.storageClass}});
    setAt(claim, "resources.requests.storage", volume.size);
    return claim;
}

Json volumeOf(const JobSpec &spec, qsizetype index)
{
    const Volume &volume = spec.volumes[index];
    Json object{{"name", volumeName(index)}};
    if (volume.isClaim()) {
        setAt(object, "persistentVolumeClaim.claimName", spec.claimName(index));
    } else if (volume.kind == Volume::NewClaim) {
        setAt(object, "ephemeral.volumeClaimTemplate.spec", claimSpecOf(volume));
    } else if (volume.kind == Volume::HostPath) {
        // With no type, the kubelet would create a mistyped folder, and the job would run on no data.
        mergeAt(object, "hostPath", {{"path", volume.source}, {"type", u"Directory"_s}});
    } else if (volume.kind == Volume::Nfs) {
        mergeAt(object, "nfs", {{"server", volume.server}, {"path", volume.source}});
    } else if (volume.kind == Volume::Smb) {
        setAt(object, "csi.driver", smbDriver);
        mergeAt(object, "csi.volumeAttributes", {{"source", volume.source}, {"secretName", volume.secret}});
    } else {
        setAt(object, "emptyDir", Json::object());
    }
    return object;
}

// The kubelet hangs on a pod that lists one claim as two volumes.
qsizetype firstWithSameClaim(const JobSpec &spec, qsizetype index)
{
    for (qsizetype earlier = 0; earlier < index; ++earlier) {
        if (spec.volumes[earlier].isClaim() && spec.volumes[index].isClaim()
            && spec.claimName(earlier) == spec.claimName(index))
            return earlier;
    }
    return index;
}

JsonArray loginVariables(const JobSpec &spec, qsizetype index, const QString &userName, const QString &passwordName)
{
    if (spec.volumes[index].password.isEmpty())
        return {};
    return {secretVariable(userName, credentialsName(spec.name), volumeName(index) + "-user"_L1),
            secretVariable(passwordName, credentialsName(spec.name), volumeName(index) + "-password"_L1)};
}

Json checkoutContainer(const JobSpec &spec, qsizetype index, const SiteDefaults &site)
{
    static const QRegularExpression ending(uR"((\.git)?/*\z)"_s);
    const Volume &volume = spec.volumes[index];
    const QString folder =
        volume.folder.isEmpty() ? QString(volume.source).remove(ending).section(u'/', -1) : volume.folder;
    JsonArray variables = loginVariables(spec, index, u"GIT_USERNAME"_s, u"GIT_PASSWORD"_s);
    variables.push_back(variable(u"GIT_TERMINAL_PROMPT"_s, u"0"_s));
    return {
        {u"name"_s, u"git-%1"_s.arg(index)},
        {u"image"_s, volume.image.isEmpty() ? site.gitImage : volume.image},
        {u"command"_s,
         containerWords({u"sh"_s, u"-c"_s, checkoutScript, u"sh"_s, volume.source, "/checkout/"_L1 + folder,
                         volume.revision.isEmpty() ? volume.branch : QString(), volume.revision})},
        {u"env"_s, variables},
        {u"volumeMounts"_s, JsonArray{Json{{"name", volumeName(index)}, {"mountPath", u"/checkout"_s}}}},
        {u"terminationMessagePolicy"_s, u"FallbackToLogsOnError"_s},
    };
}

Json bucketContainer(const JobSpec &spec, qsizetype index, const SiteDefaults &site)
{
    const Volume &volume = spec.volumes[index];
    // With no cache, closing a file waits for its upload. A cached one would be lost when the job ends.
    QStringList words =
        u"rclone mount --allow-other --allow-non-empty --vfs-cache-mode off --s3-provider"_s.split(u' ');
    words +=
        volume.server.isEmpty() ? QStringList{u"AWS"_s} : QStringList{u"Other"_s, u"--s3-endpoint"_s, volume.server};
    words << ":s3:"_L1 + volume.source << u"/bucket"_s;
    const Json mount{
        {"name", volumeName(index)}, {"mountPath", u"/bucket"_s}, {"mountPropagation", u"Bidirectional"_s}};
    Json container = compact({
        {"name", u"bucket-%1"_s.arg(index)},
        {"image", site.bucketImage},
        {"restartPolicy", u"Always"_s},
        {"command", containerWords(words)},
        {"env", loginVariables(spec, index, u"RCLONE_S3_ACCESS_KEY_ID"_s, u"RCLONE_S3_SECRET_ACCESS_KEY"_s)},
        {"volumeMounts", JsonArray{mount}},
        {"securityContext", Json{{"privileged", true}, {"runAsUser", 0}}},
    });
    // The job must not start on the empty folder.
    mergeAt(container, "startupProbe", {{"periodSeconds", 1}, {"failureThreshold", 60}});
    setAt(container, "startupProbe.exec.command", JsonArray{u"grep"_s, u"-q"_s, u"fuse.rclone"_s, u"/proc/mounts"_s});
    return container;
}

// Named by its path, so that a copy can be given further ones without knowing the original's.
QString volumeName(const ObjectMount &mount)
{
    const QByteArray hash = QCryptographicHash::hash(QDir::cleanPath(mount.path).toUtf8(), QCryptographicHash::Sha256);
    return "files-"_L1 + QLatin1StringView(hash.toHex().first(8));
}

} // namespace

JsonArray volumesOf(const JobSpec &spec)
{
    JsonArray volumes;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (firstWithSameClaim(spec, index) == index)
            volumes.push_back(volumeOf(spec, index));
    }
    for (const QString &text : spec.extras.configMaps) {
        const ObjectMount mount = parseObjectMount(text);
        volumes.push_back(Json{{"name", volumeName(mount)}, {"configMap", Json{{"name", mount.name}}}});
    }
    for (const QString &text : spec.extras.secretVolumes) {
        const ObjectMount mount = parseObjectMount(text);
        volumes.push_back(Json{{"name", volumeName(mount)}, {"secret", Json{{"secretName", mount.name}}}});
    }
    if (spec.hasSharedMemory) {
        const Json memory = compact({{"medium", u"Memory"_s}, {"sizeLimit", spec.sharedMemorySize}});
        volumes.push_back(Json{{"name", sharedMemoryVolume}, {"emptyDir", memory}});
    }
    if (spec.extras.hasHomeDir)
        volumes.push_back(Json{{"name", homeVolume}, {"emptyDir", Json::object()}});
    return volumes;
}

JsonArray mountsOf(const JobSpec &spec)
{
    JsonArray mounts;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        const Volume &volume = spec.volumes[index];
        const bool seesNewMounts =
            volume.kind == Volume::Bucket
            || (spec.extras.seesNewMounts && (volume.kind == Volume::HostPath || volume.kind == Volume::Nfs));
        mounts.push_back(compact({{"name", volumeName(firstWithSameClaim(spec, index))},
                                  {"mountPath", QDir::cleanPath(volume.mountPath)},
                                  {"readOnly", onlyIf(volume.readOnly)},
                                  {"mountPropagation", onlyIf(seesNewMounts, u"HostToContainer"_s)}}));
    }
    for (const QString &text : spec.extras.configMaps + spec.extras.secretVolumes) {
        const ObjectMount mount = parseObjectMount(text);
        mounts.push_back(
            Json{{"name", volumeName(mount)}, {"mountPath", QDir::cleanPath(mount.path)}, {"readOnly", true}});
    }
    if (spec.hasSharedMemory)
        mounts.push_back(Json{{"name", sharedMemoryVolume}, {"mountPath", u"/dev/shm"_s}});
    if (spec.extras.hasHomeDir)
        mounts.push_back(Json{{"name", homeVolume}, {"mountPath", homeDir}});
    return mounts;
}

QList<Json> volumeContainersOf(const JobSpec &spec, const SiteDefaults &site)
{
    QList<Json> containers;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (spec.volumes[index].kind == Volume::Git)
            containers.append(checkoutContainer(spec, index, site));
        else if (spec.volumes[index].kind == Volume::Bucket)
            containers.append(bucketContainer(spec, index, site));
    }
    return containers;
}

Json loginsOf(const JobSpec &spec)
{
    Json logins = Json::object();
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (const Volume &volume = spec.volumes[index]; !volume.password.isEmpty()) {
            logins[jsonKey(volumeName(index) + "-user"_L1)] = volume.user;
            logins[jsonKey(volumeName(index) + "-password"_L1)] = volume.password;
        }
    }
    return logins;
}

QString credentialsName(const QString &jobName)
{
    return jobName + "-credentials"_L1;
}

Json claimManifest(const QString &nameSpace, const QString &name, const Volume &volume)
{
    return resource::claims.object({{"metadata", ourMetadata(nameSpace, name)}, {"spec", claimSpecOf(volume)}});
}

QString accessModeName(AccessMode mode)
{
    switch (mode) {
    case AccessMode::OneNode:
        return u"ReadWriteOnce"_s;
    case AccessMode::ManyNodes:
        return u"ReadWriteMany"_s;
    case AccessMode::ManyReaders:
        return u"ReadOnlyMany"_s;
    case AccessMode::OnePod:
        return u"ReadWriteOncePod"_s;
    }
    Q_UNREACHABLE();
}

} // namespace gpuperch::k8s
