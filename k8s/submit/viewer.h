#pragma once

#include "models/result.h"

#include <QJsonObject>

// The viewer is the small Deployment that serves a job's TensorBoard (docs/tensorboard.md gives each rule's reason).
// It is made from the Job object alone, so any computer can recreate or move it later.

namespace gpuperch::k8s {

/// Where a job keeps its logs, in terms of its pod template.
struct LogMount
{
    QString logDir; ///< Absolute and clean, or a bucket's URL.
    QJsonObject container;
    QJsonObject mount; ///< Empty for a bucket, as is the next.
    QJsonObject volume;

    [[nodiscard]] QString claimName() const;
};

struct ViewerPlacement
{
    enum Kind {
        BesideTrainer, ///< Waits for the trainer's pod, and so is never a claim's first consumer.
        Anywhere,
        OnNode,
    };

    Kind kind = BesideTrainer;
    QString node;
};

[[nodiscard]] bool outlivesPod(const QJsonObject &volume);
/// Fails unless `logDir` lies in a bucket, or on a volume that outlives the pod.
[[nodiscard]] Result<LogMount> logMountOf(const QJsonObject &job, const QString &logDir);

[[nodiscard]] QString viewerName(const QString &jobName);
/// TensorBoard as a container, for the viewer or as a sidecar.
[[nodiscard]] QJsonObject viewerContainer(const LogMount &logs, const QString &image);
/// Owned by `job` if that already has a uid.
[[nodiscard]] QJsonObject viewerFor(const QJsonObject &job, const LogMount &logs, const QString &image,
                                    const ViewerPlacement &placement);

/// Lets the viewer be reached from outside its pod, under `prefix`.
void makePublic(QJsonObject &viewer, const QString &prefix);

/// What a pod needs of a job's in order to read its files and reach its node and registry, as fields of a pod's spec.
[[nodiscard]] QJsonObject inheritedFrom(const QJsonObject &podSpec);

} // namespace gpuperch::k8s
