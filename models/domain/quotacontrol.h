#pragma once

#include "models/domain/queue.h"

namespace gpuperch {

/// One number that limits a team's GPUs: a ResourceQuota's, a KAI queue's, or one flavor's in a Kueue ClusterQueue.
struct GpuLimit
{
    Queue::Kind kind = Queue::Quota;
    QString name;
    QString nameSpace; ///< Empty for a queue, which belongs to the cluster.
    QString resource;
    QString flavor;
    std::optional<qint64> gpus; ///< Unset if it limits nothing yet.
    bool exists = true;         ///< Otherwise it is a ResourceQuota that has to be made.
    QStringList sharedWith;     ///< The other teams that are known to use it.

    /// Returns a text such as "the quota team-a/gpus" or "the cluster queue research (flavor a100)".
    [[nodiscard]] QString title() const;
    bool operator==(const GpuLimit &) const = default;
};

/// Changes quotas. It follows the rules of the interfaces in cluster.h.
class QuotaControl
{
public:
    virtual ~QuotaControl() = default;

    /// Reports why the user may not change the limit, or an empty text if that is allowed.
    virtual void fetchDenial(const GpuLimit &limit, QObject *owner, Callback<QString> done) = 0;
    /// Changes the limit from `limit.gpus` to `gpus`. If somebody else has changed it meanwhile, this fails with
    /// Error::Taken and changes nothing.
    virtual void setGpus(const GpuLimit &limit, qint64 gpus, QObject *owner, Callback<void> done) = 0;
    /// Has the controller of a job that a ResourceQuota refused try again now, and not at the end of its back-off.
    virtual void retry(const JobRef &job, QObject *owner, Callback<void> done) = 0;
};

} // namespace gpuperch
