#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/queue.h"

// What is kept of each watched object that has to do with queues. Kueue's may be of v1beta1 or v1beta2.

namespace gpuperch::k8s {

inline constexpr auto kueueGroup = "kueue.x-k8s.io"_L1;
inline constexpr auto kueuePriorityLabel = "kueue.x-k8s.io/priority-class"_L1;
inline constexpr auto kaiGroup = "scheduling.run.ai"_L1;
inline constexpr auto volcanoGroup = "scheduling.volcano.sh"_L1;
inline constexpr auto kaiQueueLabel = "kai.scheduler/queue"_L1;

struct QuotaRecord
{
    QString uid;
    Queue queue;

    [[nodiscard]] static QuotaRecord decode(const JsonView &quota);
    bool operator==(const QuotaRecord &) const = default;
};

/// A ClusterQueue or a LocalQueue.
struct KueueRecord
{
    QString uid;
    Queue queue;

    [[nodiscard]] static KueueRecord decode(const JsonView &object);
    bool operator==(const KueueRecord &) const = default;
};

/// Kueue's own object for a job.
struct WorkloadRecord
{
    enum Stage { Pending, Deactivated, BeingChecked, Admitted, Finished, FailedToStart };

    QString uid;
    Stage stage = Pending;
    QString localQueue;
    Waiter waiter;
    QString jobResource; ///< As "group/plural"; empty for a kind that gpuperch does not know.
    bool takesPodPriority = false;
    bool neverFits = false;
    QString verdict; ///< Kueue's own message about it.

    [[nodiscard]] static WorkloadRecord decode(const JsonView &workload);
    bool operator==(const WorkloadRecord &) const = default;
};

struct KaiRecord
{
    QString uid;
    Queue queue;

    [[nodiscard]] static KaiRecord decode(const JsonView &object);
    bool operator==(const KaiRecord &) const = default;
};

/// A pod of a KAI queue that has no node.
struct KaiPodRecord
{
    QString uid;
    QString queue;
    Waiter waiter;

    [[nodiscard]] static KaiPodRecord decode(const JsonView &pod);
    bool operator==(const KaiPodRecord &) const = default;
};

struct VolcanoRecord
{
    QString uid;
    Queue queue;

    [[nodiscard]] static VolcanoRecord decode(const JsonView &object);
    bool operator==(const VolcanoRecord &) const = default;
};

/// Volcano's own object for a job.
struct PodGroupRecord
{
    QString uid;
    QString queue;
    bool waits = false;
    bool runs = false;
    Waiter waiter;

    [[nodiscard]] static PodGroupRecord decode(const JsonView &group);
    bool operator==(const PodGroupRecord &) const = default;
};

/// A PriorityClass or a WorkloadPriorityClass.
struct PriorityRecord
{
    QString uid;
    Priority priority;

    [[nodiscard]] static PriorityRecord decode(const JsonView &object);
    bool operator==(const PriorityRecord &) const = default;
};

/// Where the user may list a kind. The widest comes first.
enum class Reach { Everywhere, OwnNamespace, Nowhere };

/// The records of one kind, and how far the user may see them.
template <typename Record>
struct VisibleRecords
{
    std::vector<const Record *> records;
    Reach reach = Reach::Everywhere; ///< Everywhere too if the cluster lacks the kind, as it then has none.

    [[nodiscard]] bool isWhole() const { return reach == Reach::Everywhere; }
};

struct QueueRecords
{
    VisibleRecords<QuotaRecord> quotas;
    VisibleRecords<KueueRecord> clusterQueues;
    VisibleRecords<KueueRecord> localQueues;
    VisibleRecords<WorkloadRecord> workloads;
    VisibleRecords<KaiRecord> kaiQueues;
    VisibleRecords<KaiPodRecord> kaiPods;
    VisibleRecords<PriorityRecord> podPriorities;
    VisibleRecords<PriorityRecord> queuePriorities;
    VisibleRecords<VolcanoRecord> volcanoQueues;
    VisibleRecords<PodGroupRecord> podGroups;
};

} // namespace gpuperch::k8s
