#pragma once

#include "models/domain/fleetview.h"

#include <QHash>

#include <set>

namespace gpuperch {

/// When a pod will be gone, in seconds from now.
struct Departure
{
    const PodLoad *load = nullptr;
    qint64 earliest = 0;
    qint64 latest = 0;
    bool isFromHistory = false;
};

/// What a cluster's jobs tell about the pods on its nodes: whose each is, and how long similar jobs took. It is kept up
/// job by job, so that a forecast on each keystroke need not go through all the jobs.
class JobEvidence
{
public:
    void add(const JobPtr &job);
    /// `job` must have been added.
    void remove(const JobPtr &job);

    /// Returns the job that the pod belongs to, or null if that has ended or is unknown.
    [[nodiscard]] JobPtr jobOf(const PodLoad &load) const { return m_jobsByPod.value({load.nameSpace, load.name}); }
    /// Returns nullopt if the pod's job has no time limit, and too few similar ones have taken longer than it has.
    [[nodiscard]] std::optional<Departure> departureOf(const PodLoad &load, qint64 now) const;

private:
    using Likeness = std::tuple<QString, QString, QString, double>;

    [[nodiscard]] static Likeness likenessOf(const Job &job) { return {job.nameSpace, job.owner, job.image, job.gpus}; }

    std::map<Likeness, std::multiset<qint64>> m_durations;
    QHash<std::pair<QString, QString>, JobPtr> m_jobsByPod;
};

} // namespace gpuperch
