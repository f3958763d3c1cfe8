#pragma once

#include "k8s/api/resource.h"
#include "models/domain/job.h"

#include <array>
#include <span>

namespace gpuperch::k8s {

/// One kind of workload that the list shows. To add a kind, add a row to the table in kinds.cpp.
/// Paths are chains of keys.
struct WorkloadKind
{
    const char *name;
    const char *group;
    const char *plural;
    const char *podLabel = nullptr;    ///< The label under which its pods carry its name.
    const char *suspendPath = nullptr; ///< A boolean or, under metadata, a time. Null if it cannot be suspended.
    /// The fields that say that it has ended. If there are none, its conditions say so.
    std::array<const char *, 2> phasePaths{};
    /// For pods that it owns only through an object that is not listed: their label, and the path of that label's value
    /// in the workload.
    const char *strayLabel = nullptr;
    const char *strayPath = nullptr;
    bool hasTemplates = true; ///< If false, its pods are described elsewhere, and only they tell the image and GPUs.
    JobType type = JobType::Training;
    bool needsGpus = false; ///< One is a row only if its pods use GPUs, since most serve other purposes.
    bool isLearnt = false;  ///< It is not in the table: see learnKind().
};

/// Returns the built-in kinds, and then those that come with an operator.
[[nodiscard]] std::span<const WorkloadKind> workloadKinds();
[[nodiscard]] const WorkloadKind &jobKind();
[[nodiscard]] const WorkloadKind &podKind();
[[nodiscard]] const WorkloadKind &deploymentKind();
[[nodiscard]] const WorkloadKind &statefulSetKind();

/// Returns the kind, or null if it is not a workload. Volcano's kind is called Job too, so the group matters.
[[nodiscard]] const WorkloadKind *workloadKindOf(const QString &apiVersion, const QString &kind);
/// Adds a kind that is not in the table, but has been seen to own pods with GPUs. Such a kind lasts as long as the
/// process, so that records can point to it. Any thread may call this and the next two.
void learnKind(const QString &apiVersion, const QString &kind, const QString &plural);
/// Returns the kind from the table or from those learnt, or null.
[[nodiscard]] const WorkloadKind *anyKindOf(const QString &apiVersion, const QString &kind);
/// Returns the kind that has this shownNameOf(), or else Job.
[[nodiscard]] const WorkloadKind &kindShownAs(const QString &name);
/// Returns the kind's name as rows show it and users type it.
[[nodiscard]] QString shownNameOf(const WorkloadKind &kind);

/// A kind in the version that a cluster serves.
struct ServedKind
{
    const WorkloadKind *kind = nullptr;
    QByteArray apiVersion;

    /// Returns a Resource that is valid for as long as this object is.
    [[nodiscard]] Resource resource() const { return {kind->name, apiVersion.constData(), kind->plural}; }
};

/// Returns the kinds that every cluster serves, Job and Pod first.
[[nodiscard]] QList<ServedKind> builtInKinds();

} // namespace gpuperch::k8s
