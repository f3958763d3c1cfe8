#include "models/planning/volumerules.h"

#include "base/text.h"
#include "models/domain/names.h"
#include "models/formats/flags/volumeflags.h"
#include "models/rules/input/byteamounts.h"

#include <QDir>
#include <QRegularExpression>

namespace gpuperch {
namespace {

using Objection = std::optional<Problem>;

Problem invalid(QString message)
{
    return {Field::Volumes, std::move(message)};
}

Problem refused(QString message, QList<Fix> fixes = {})
{
    return {Field::Volumes, std::move(message), Problem::Refused, std::move(fixes)};
}

Objection checkPath(const QString &path, const QString &whenEmpty)
{
    if (path.isEmpty())
        return invalid(whenEmpty);
    if (!path.startsWith(u'/'))
        return invalid(Tr::tr("“%1” must be a full path, starting with /.").arg(path));
    if (path.contains(u':') || path.split(u'/').contains(u"..") || oneLine(path, 4096) != path)
        return invalid(Tr::tr("“%1” must be a plain path, without “:” or “..”.").arg(path));
    return std::nullopt;
}

Objection checkMountPath(const JobSpec &spec, qsizetype row)
{
    const Volume &volume = spec.volumes[row];
    if (Objection problem = checkPath(volume.mountPath, Tr::tr("Say where the job sees this volume, such as /data.")))
        return problem;
    const QString path = QDir::cleanPath(volume.mountPath);
    if (path == u"/")
        return invalid(Tr::tr("A volume at / would hide the whole image. Use a folder such as /data."));
    const auto isAtPath = [&path](const Volume &other) { return QDir::cleanPath(other.mountPath) == path; };
    if (std::ranges::any_of(spec.volumes.first(row), isAtPath) || (spec.hasSharedMemory && path == u"/dev/shm")
        || (spec.extras.hasHomeDir && path == homeDir))
        return invalid(Tr::tr("Another volume is already at %1. Choose a different path.").arg(path));
    return std::nullopt;
}

Objection checkClaimName(const QString &name)
{
    if (name.isEmpty())
        return invalid(Tr::tr("Choose a claim."));
    if (!isObjectName(name))
        return invalid(Tr::tr("“%1” cannot name a claim. Use lower-case letters, digits and hyphens.").arg(name));
    return std::nullopt;
}

bool isCreatedBefore(const JobSpec &spec, qsizetype row)
{
    for (qsizetype earlier = 0; earlier < row; ++earlier) {
        const Volume &volume = spec.volumes[earlier];
        if (volume.kind == Volume::NewClaim && volume.isClaim() && spec.claimName(earlier) == spec.claimName(row))
            return true;
    }
    return false;
}

Objection checkExistingClaim(const JobSpec &spec, qsizetype row, const ClusterFacts &facts)
{
    const QString name = spec.claimName(row);
    if (Objection problem = checkClaimName(name))
        return problem;
    const ClaimFacts *claim = facts.claim(name);
    if (claim && claim->isBeingDeleted)
        return refused(Tr::tr("The claim %1 is being deleted. Choose another.").arg(name));
    if (claim || !facts.claims || isCreatedBefore(spec, row))
        return std::nullopt;
    const auto create = [row](JobSpec &fixed) {
        fixed.volumes[row].kind = Volume::NewClaim;
        fixed.volumes[row].size = u"10Gi"_s;
    };
    return refused(Tr::tr("There is no claim %1 in %2. Choose another, or create it.").arg(name, spec.nameSpace),
                   {{Tr::tr("Create %1").arg(name), create}});
}

Objection checkStorageClass(const QString &name, const ClusterFacts &facts)
{
    if (!name.isEmpty() && !isObjectName(name))
        return invalid(Tr::tr("“%1” cannot name a storage class.").arg(name));
    if (!facts.storageClasses)
        return std::nullopt;
    QStringList names;
    for (const StorageClassFacts &storageClass : *facts.storageClasses) {
        if (name.isEmpty() ? storageClass.isDefault : storageClass.name == name)
            return std::nullopt;
        names.append(storageClass.name);
    }
    const QString known = names.isEmpty() ? Tr::tr("none") : names.join(u", ");
    // Only a warning: an admin may have made volumes by hand, which need no class object.
    return Problem{Field::Volumes,
                   name.isEmpty()
                       ? Tr::tr("This cluster has no default kind of storage, so the job may wait for ever. Choose one "
                                "of these storage classes: %1.")
                             .arg(known)
                       : Tr::tr("There is no storage class %1, so the job may wait for ever. Choose one of these: %2.")
                             .arg(name, known),
                   Problem::Warning};
}

Objection checkNewClaim(const JobSpec &spec, qsizetype row, const ClusterFacts &facts)
{
    const Volume &volume = spec.volumes[row];
    const QString name = spec.claimName(row);
    if (Objection problem = volume.source.isEmpty() ? std::nullopt : checkClaimName(name))
        return problem;
    if (volume.size.isEmpty())
        return invalid(Tr::tr("Give the new claim a size, such as 10Gi."));
    const auto setSize = [row](JobSpec &fixed, const QString &size) { fixed.volumes[row].size = size; };
    if (Objection problem = checkBytes(Field::Volumes, volume.size, setSize))
        return problem;
    if (volume.isEphemeral && !volume.source.isEmpty()) {
        return Problem{Field::Volumes,
                       Tr::tr("An ephemeral claim is named after its pod, so the name %1 is not used.").arg(name),
                       Problem::Warning};
    }
    if (isCreatedBefore(spec, row))
        return invalid(Tr::tr("Two new claims are both named %1. Rename one.").arg(name));
    if (facts.claim(name) && !volume.isEphemeral) {
        const auto reuse = [row, name](JobSpec &fixed) {
            const Volume &old = fixed.volumes[row];
            fixed.volumes[row] = {.source = name, .mountPath = old.mountPath, .readOnly = old.readOnly};
        };
        return refused(Tr::tr("A claim %1 already exists. Use it as it is, or name the new one differently.").arg(name),
                       {{Tr::tr("Use the existing claim"), reuse}});
    }
    return checkStorageClass(volume.storageClass, facts);
}

Objection checkNfs(const Volume &volume)
{
    static const QRegularExpression host(uR"(\A[A-Za-z0-9._:\[\]-]+\z)"_s);
    if (!host.match(volume.server).hasMatch())
        return invalid(Tr::tr("Give the NFS server's host name or address, such as nfs.example."));
    return checkPath(volume.source, Tr::tr("Give the folder that the NFS server exports."));
}

Objection checkSmb(const Volume &volume, const ClusterFacts &facts)
{
    static const QRegularExpression share(uR"(\A//[\w.-]+/[^/].*\z)"_s);
    if (!share.match(volume.source).hasMatch())
        return invalid(Tr::tr("Write the share as //SERVER/SHARE, with forward slashes."));
    if (!isObjectName(volume.secret))
        return invalid(Tr::tr("Name the Secret that has the share's username and password."));
    if (facts.canMountSmb == false)
        return refused(
            Tr::tr("This cluster has no SMB driver for pods. Ask an admin for smb.csi.k8s.io with inline volumes."));
    return std::nullopt;
}

Objection checkPassword(const Volume &volume)
{
    if (volume.password == redactedPassword)
        return invalid(Tr::tr("The password was redacted when this was exported. Give it again."));
    return std::nullopt;
}

Objection checkBucket(const Volume &volume)
{
    if (!isBucketUrl("s3://"_L1 + volume.source))
        return invalid(Tr::tr("Give the bucket's name, such as datasets or datasets/images."));
    if (const QString fault = endpointFault(volume.server); !fault.isEmpty())
        return invalid(fault);
    if (volume.user.isEmpty() != volume.password.isEmpty())
        return invalid(Tr::tr("Give both the key and its secret, or neither for a public bucket."));
    return checkPassword(volume);
}

Objection checkGit(const Volume &volume, qsizetype row)
{
    static const QRegularExpression reference(uR"(\A(\w[\w./+-]*)?\z)"_s);
    if (withLoginApart(volume) != volume) {
        const auto separate = [row](JobSpec &fixed) { fixed.volumes[row] = withLoginApart(fixed.volumes[row]); };
        return Problem{Field::Volumes,
                       Tr::tr("A login in the URL would be visible to everybody who can see the job."),
                       Problem::Invalid,
                       {{Tr::tr("Move it to the password"), separate}}};
    }
    if (volume.source.section("://"_L1, 1).contains(u'@'))
        return invalid(
            Tr::tr("Give the user name and password apart from the URL, and write any other @ in it as %40."));
    if (!isWebAddress(volume.source) && !volume.source.startsWith("git://"_L1))
        return invalid(Tr::tr("Give the repository's https:// URL. The job has no SSH key."));
    if (!reference.match(volume.branch).hasMatch() || !reference.match(volume.revision).hasMatch())
        return invalid(Tr::tr("A branch or revision is made of letters, digits and . / + - _"));
    if (volume.folder != u"." && (!reference.match(volume.folder).hasMatch() || volume.folder.contains(u'/')))
        return invalid(Tr::tr("The checkout's folder must be one plain name, or . for the path itself."));
    if (!volume.user.isEmpty() && volume.password.isEmpty())
        return Problem{Field::Volumes, Tr::tr("The repository's user name is not used without a password."),
                       Problem::Warning};
    return checkPassword(volume);
}

// The flags of these kinds separate their options by commas.
Objection checkCommas(const Volume &volume)
{
    const QString text = volume.source + volume.mountPath + volume.server + volume.user;
    if (volume.kind == Volume::Claim || volume.kind == Volume::HostPath || volume.kind == Volume::Nfs
        || !text.contains(u','))
        return std::nullopt;
    return invalid(Tr::tr("The names and paths of this kind of volume must not contain a comma."));
}

Objection checkSource(const JobSpec &spec, qsizetype row, const ClusterFacts &facts)
{
    const Volume &volume = spec.volumes[row];
    if (Objection problem = checkCommas(volume))
        return problem;
    switch (volume.kind) {
    case Volume::Claim:
        return checkExistingClaim(spec, row, facts);
    case Volume::NewClaim:
        return checkNewClaim(spec, row, facts);
    case Volume::HostPath:
        return checkPath(volume.source, Tr::tr("Give the folder on the node."));
    case Volume::Nfs:
        return checkNfs(volume);
    case Volume::Smb:
        return checkSmb(volume, facts);
    case Volume::Bucket:
        return checkBucket(volume);
    case Volume::Git:
        return checkGit(volume, row);
    }
    Q_UNREACHABLE();
}

} // namespace

Problems checkVolumes(const JobSpec &spec, const ClusterFacts &facts)
{
    Problems problems;
    for (qsizetype row = 0; row < spec.volumes.size(); ++row) {
        Objection problem = checkSource(spec, row, facts);
        if (const Objection mount = checkMountPath(spec, row);
            mount && (!problem || problem->severity < mount->severity))
            problem = mount;
        if (problem) {
            problem->row = row;
            problems.append(*problem);
        }
    }
    return problems;
}

} // namespace gpuperch
