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
    const char *podLabel = nullptr;    ///< Its pods carry its name under this label.
    const char *suspendPath = nullptr; ///< A truth value or, under metadata, a time. Null if it cannot be suspended.
    /// Where it says that it has ended. With none, its conditions do.
    std::array<const char *, 2> phasePaths{};
    /// For pods that it owns only through an object that is not listed: their label, and where it holds the value.
    const char *strayLabel = nullptr;
    const char *strayPath = nullptr;
    bool hasTemplates = true; ///< Otherwise its pods are described elsewhere, and only they tell the image and GPUs.
    JobType type = JobType::Training;
};

/// Job, Pod, and then those that come with an operator.
[[nodiscard]] std::span<const WorkloadKind> workloadKinds();
[[nodiscard]] const WorkloadKind &jobKind();
[[nodiscard]] const WorkloadKind &podKind();

/// Null if it is no workload. Volcano's kind is called Job too, so the group counts.
[[nodiscard]] const WorkloadKind *workloadKindOf(const QString &apiVersion, const QString &kind);
/// As rows show it, and users type it.
[[nodiscard]] QString shownNameOf(const WorkloadKind &kind);

/// A kind in the version that a cluster serves.
struct ServedKind
{
    const WorkloadKind *kind = nullptr;
    QByteArray apiVersion;

    /// Valid as long as this object.
    [[nodiscard]] Resource resource() const { return {kind->name, apiVersion.constData(), kind->plural}; }
};

} // namespace gpuperch::k8s
