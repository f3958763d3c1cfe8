#include "k8s/submit/podvolumes.h"

#include "k8s/api/objects.h"
#include "k8s/api/resource.h"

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

QJsonObject claimSpecOf(const Volume &volume)
{
    QJsonObject claim = compact(
        {{u"accessModes"_s, QJsonArray{accessModeName(volume.access)}}, {u"storageClassName"_s, volume.storageClass}});
    setAt(claim, "resources.requests.storage", volume.size);
    return claim;
}

QJsonObject volumeOf(const JobSpec &spec, qsizetype index)
{
    const Volume &volume = spec.volumes[index];
    QJsonObject object{{u"name"_s, volumeName(index)}};
    if (volume.isClaim()) {
        setAt(object, "persistentVolumeClaim.claimName", spec.claimName(index));
    } else if (volume.kind == Volume::NewClaim) {
        setAt(object, "ephemeral.volumeClaimTemplate.spec", claimSpecOf(volume));
    } else if (volume.kind == Volume::HostPath) {
        // With no type, the kubelet would create a mistyped folder, and the job would run on no data.
        mergeAt(object, "hostPath", {{u"path"_s, volume.source}, {u"type"_s, u"Directory"_s}});
    } else if (volume.kind == Volume::Nfs) {
        mergeAt(object, "nfs", {{u"server"_s, volume.server}, {u"path"_s, volume.source}});
    } else if (volume.kind == Volume::Smb) {
        setAt(object, "csi.driver", smbDriver);
        mergeAt(object, "csi.volumeAttributes", {{u"source"_s, volume.source}, {u"secretName"_s, volume.secret}});
    } else {
        setAt(object, "emptyDir", QJsonObject());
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

QJsonArray loginVariables(const JobSpec &spec, qsizetype index, const QString &userName, const QString &passwordName)
{
    if (spec.volumes[index].password.isEmpty())
        return {};
    return {secretVariable(userName, credentialsName(spec.name), volumeName(index) + "-user"_L1),
            secretVariable(passwordName, credentialsName(spec.name), volumeName(index) + "-password"_L1)};
}

QJsonObject checkoutContainer(const JobSpec &spec, qsizetype index, const SiteDefaults &site)
{
    static const QRegularExpression ending(uR"((\.git)?/*\z)"_s);
    const Volume &volume = spec.volumes[index];
    const QString folder =
        volume.folder.isEmpty() ? QString(volume.source).remove(ending).section(u'/', -1) : volume.folder;
    QJsonArray variables = loginVariables(spec, index, u"GIT_USERNAME"_s, u"GIT_PASSWORD"_s);
    variables.append(variable(u"GIT_TERMINAL_PROMPT"_s, u"0"_s));
    return {
        {u"name"_s, u"git-%1"_s.arg(index)},
        {u"image"_s, volume.image.isEmpty() ? site.gitImage : volume.image},
        {u"command"_s,
         containerWords({u"sh"_s, u"-c"_s, checkoutScript, u"sh"_s, volume.source, "/checkout/"_L1 + folder,
                         volume.revision.isEmpty() ? volume.branch : QString(), volume.revision})},
        {u"env"_s, variables},
        {u"volumeMounts"_s, QJsonArray{QJsonObject{{u"name"_s, volumeName(index)}, {u"mountPath"_s, u"/checkout"_s}}}},
        {u"terminationMessagePolicy"_s, u"FallbackToLogsOnError"_s},
    };
}

QJsonObject bucketContainer(const JobSpec &spec, qsizetype index, const SiteDefaults &site)
{
    const Volume &volume = spec.volumes[index];
    // With no cache, closing a file waits for its upload. A cached one would be lost when the job ends.
    QStringList words =
        u"rclone mount --allow-other --allow-non-empty --vfs-cache-mode off --s3-provider"_s.split(u' ');
    words +=
        volume.server.isEmpty() ? QStringList{u"AWS"_s} : QStringList{u"Other"_s, u"--s3-endpoint"_s, volume.server};
    words << ":s3:"_L1 + volume.source << u"/bucket"_s;
    const QJsonObject mount{
        {u"name"_s, volumeName(index)}, {u"mountPath"_s, u"/bucket"_s}, {u"mountPropagation"_s, u"Bidirectional"_s}};
    QJsonObject container = compact({
        {u"name"_s, u"bucket-%1"_s.arg(index)},
        {u"image"_s, site.bucketImage},
        {u"restartPolicy"_s, u"Always"_s},
        {u"command"_s, containerWords(words)},
        {u"env"_s, loginVariables(spec, index, u"RCLONE_S3_ACCESS_KEY_ID"_s, u"RCLONE_S3_SECRET_ACCESS_KEY"_s)},
        {u"volumeMounts"_s, QJsonArray{mount}},
        {u"securityContext"_s, QJsonObject{{u"privileged"_s, true}, {u"runAsUser"_s, 0}}},
    });
    // The job must not start on the empty folder.
    mergeAt(container, "startupProbe", {{u"periodSeconds"_s, 1}, {u"failureThreshold"_s, 60}});
    setAt(container, "startupProbe.exec.command", QJsonArray{u"grep"_s, u"-q"_s, u"fuse.rclone"_s, u"/proc/mounts"_s});
    return container;
}

} // namespace

QJsonArray volumesOf(const JobSpec &spec)
{
    QJsonArray volumes;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (firstWithSameClaim(spec, index) == index)
            volumes.append(volumeOf(spec, index));
    }
    if (spec.hasSharedMemory) {
        const QJsonObject memory = compact({{u"medium"_s, u"Memory"_s}, {u"sizeLimit"_s, spec.sharedMemorySize}});
        volumes.append(QJsonObject{{u"name"_s, sharedMemoryVolume}, {u"emptyDir"_s, memory}});
    }
    if (spec.extras.hasHomeDir)
        volumes.append(QJsonObject{{u"name"_s, homeVolume}, {u"emptyDir"_s, QJsonObject()}});
    return volumes;
}

QJsonArray mountsOf(const JobSpec &spec)
{
    QJsonArray mounts;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        const Volume &volume = spec.volumes[index];
        const bool seesNewMounts =
            volume.kind == Volume::Bucket
            || (spec.extras.seesNewMounts && (volume.kind == Volume::HostPath || volume.kind == Volume::Nfs));
        mounts.append(compact({{u"name"_s, volumeName(firstWithSameClaim(spec, index))},
                               {u"mountPath"_s, QDir::cleanPath(volume.mountPath)},
                               {u"readOnly"_s, onlyIf(volume.readOnly)},
                               {u"mountPropagation"_s, onlyIf(seesNewMounts, u"HostToContainer"_s)}}));
    }
    if (spec.hasSharedMemory)
        mounts.append(QJsonObject{{u"name"_s, sharedMemoryVolume}, {u"mountPath"_s, u"/dev/shm"_s}});
    if (spec.extras.hasHomeDir)
        mounts.append(QJsonObject{{u"name"_s, homeVolume}, {u"mountPath"_s, homeDir}});
    return mounts;
}

QList<QJsonObject> volumeContainersOf(const JobSpec &spec, const SiteDefaults &site)
{
    QList<QJsonObject> containers;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (spec.volumes[index].kind == Volume::Git)
            containers.append(checkoutContainer(spec, index, site));
        else if (spec.volumes[index].kind == Volume::Bucket)
            containers.append(bucketContainer(spec, index, site));
    }
    return containers;
}

QJsonObject loginsOf(const JobSpec &spec)
{
    QJsonObject logins;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (const Volume &volume = spec.volumes[index]; !volume.password.isEmpty()) {
            logins[volumeName(index) + "-user"_L1] = volume.user;
            logins[volumeName(index) + "-password"_L1] = volume.password;
        }
    }
    return logins;
}

QString credentialsName(const QString &jobName)
{
    return jobName + "-credentials"_L1;
}

QJsonObject claimManifest(const QString &nameSpace, const QString &name, const Volume &volume)
{
    return resource::claims.object({{u"metadata"_s, ourMetadata(nameSpace, name)}, {u"spec"_s, claimSpecOf(volume)}});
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
