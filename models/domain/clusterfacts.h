#pragma once

#include "models/domain/board.h"
#include "models/domain/jobspec.h"

#include <QMap>
#include <QStringLiteral>

#include <any>
#include <optional>

namespace gpuperch {

/// What a cluster's admins suggest to its users (docs/site-defaults.md).
struct SiteDefaults
{
    QString notice;
    // CRI-O refuses an image that does not name its registry.
    // Pinned, because later TensorFlow images no longer contain TensorBoard.
    QString boardImage = QStringLiteral("docker.io/tensorflow/tensorflow:2.15.0");
    QString filesImage = QStringLiteral("docker.io/library/busybox:1.37");
    QString gitImage = QStringLiteral("docker.io/alpine/git:2.47.2");
    QString bucketImage = QStringLiteral("docker.io/rclone/rclone:1.69");
    QString viewerIdle = QStringLiteral("10m"); ///< How long a TensorBoard stays when nobody needs it.
    QStringList images;
    QStringList reservedTaints;       ///< Nodes with one of these keys are not for users' jobs.
    QString prometheus;               ///< NAMESPACE/SERVICE:PORT, with any path after it.
    QString gpuPrices;                ///< What an hour of each model of GPU costs, as the admin wrote it.
    QString newJobFlags;              ///< The wizard's starting values, as flags of `gpuperch submit`.
    QMap<QString, QString> templates; ///< Job templates by name, each as flags of `gpuperch submit`.
    QString workerWait =
        QStringLiteral("30m"); ///< How long placed workers hold their GPUs for those that have no node.
    // For jobs that do not give their own.
    QString serviceAccount;
    QString runtimeClass;
    QString gpuResource;
    QString kaiQueue; ///< "none" keeps such jobs away from KAI.
};

struct ClaimFacts
{
    QString name;
    AccessMode access = AccessMode::OneNode;
    bool isBound = false;
    bool isBeingDeleted = false;
    bool wasMadeWithJob = false;
    QString size;
    QString storageClass;
    QString id;
};

struct StorageClassFacts
{
    QString name;
    bool isDefault = false;
};

/// What planning needs to know of a cluster and one namespace. An absent list is unknown, not empty.
struct ClusterFacts
{
    bool consulted = false; ///< False when planning without a connection.
    QString user;
    SiteDefaults site;
    bool demandsRestrictedPods = false;
    std::optional<QList<ClaimFacts>> claims;
    std::optional<QList<StorageClassFacts>> storageClasses;
    QMap<QString, QString> sweepRuns; ///< The JobSpec::sweepMark of each fully created run, by run name.

    /// The secret part of the path of a TensorBoard that the job exposes. It is here so planning needs no randomness.
    QString pathSecret = newPathSecret();

    std::optional<bool> canMountSmb;
    bool assignsUserIds = false; ///< The cluster chooses each pod's user ID, as OpenShift does.
    QString autoscaler;          ///< Its name, as the subject of a sentence. Empty if none was found.
    QString ticketOwner;         ///< The principal of this computer's Kerberos ticket, if it has one.
    std::any backendFacts;       ///< For the back end that gathered them.

    [[nodiscard]] const ClaimFacts *claim(const QString &name) const;
};

/// Returns the image that the job's TensorBoard runs.
[[nodiscard]] QString boardImageOf(const JobSpec &spec, const ClusterFacts &facts);

[[nodiscard]] QStringList storageClassNames(const ClusterFacts &facts);

} // namespace gpuperch
