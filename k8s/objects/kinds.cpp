#include "k8s/objects/kinds.h"

#include "base/text.h"

namespace gpuperch::k8s {

namespace {

constexpr auto kubeflowLabel = "training.kubeflow.org/job-name";
constexpr auto jobSetLabel = "jobset.sigs.k8s.io/jobset-name";

// clang-format off
constexpr auto kindTable = std::to_array<WorkloadKind>({
    {"Job",        "batch",           "jobs",        "job-name",    "spec.suspend"},
    {"Pod",        "",                "pods",        nullptr,       nullptr, {"status.phase"}},
    {"TFJob",      "kubeflow.org",    "tfjobs",      kubeflowLabel, "spec.runPolicy.suspend"},
    {"PyTorchJob", "kubeflow.org",    "pytorchjobs", kubeflowLabel, "spec.runPolicy.suspend"},
    {"MPIJob",     "kubeflow.org",    "mpijobs",     kubeflowLabel, "spec.runPolicy.suspend"},
    {"JobSet",     "jobset.x-k8s.io", "jobsets",     jobSetLabel,   "spec.suspend"},
    {"RunaiJob",   "run.ai",          "runaijobs",   "release"},
    {"Job",        "batch.volcano.sh", "jobs",       "volcano.sh/job-name", nullptr, {"status.state.phase"}},
    {.name = "TrainJob", .group = "trainer.kubeflow.org", .plural = "trainjobs", .podLabel = jobSetLabel,
     .suspendPath = "spec.suspend", .strayLabel = jobSetLabel, .strayPath = "metadata.name", .hasTemplates = false},
    {.name = "RayJob", .group = "ray.io", .plural = "rayjobs", .podLabel = "job-name", .suspendPath = "spec.suspend",
     .phasePaths = {"status.jobStatus", "status.jobDeploymentStatus"},
     .strayLabel = "ray.io/cluster", .strayPath = "status.rayClusterName"},
    {.name = "Workflow", .group = "argoproj.io", .plural = "workflows", .podLabel = "workflows.argoproj.io/workflow",
     .suspendPath = "spec.suspend", .phasePaths = {"status.phase"}, .hasTemplates = false},
    {.name = "Notebook", .group = "kubeflow.org", .plural = "notebooks", .podLabel = "notebook-name",
     .suspendPath = "metadata.annotations.kubeflow-resource-stopped",
     .strayLabel = "notebook-name", .strayPath = "metadata.name", .type = JobType::Interactive},
});
// clang-format on

} // namespace

std::span<const WorkloadKind> workloadKinds()
{
    return kindTable;
}

const WorkloadKind &jobKind()
{
    return kindTable[0];
}

const WorkloadKind &podKind()
{
    return kindTable[1];
}

const WorkloadKind *workloadKindOf(const QString &apiVersion, const QString &kind)
{
    const QStringView group = QStringView(apiVersion).first(std::max<qsizetype>(apiVersion.indexOf(u'/'), 0));
    const auto *found = std::ranges::find_if(kindTable, [&](const WorkloadKind &each) {
        return kind == QLatin1StringView(each.name) && group == QLatin1StringView(each.group);
    });
    return found == kindTable.end() ? nullptr : found;
}

QString shownNameOf(const WorkloadKind &kind)
{
    return QLatin1StringView(kind.group) == "batch.volcano.sh"_L1 ? u"VolcanoJob"_s : QString::fromLatin1(kind.name);
}

} // namespace gpuperch::k8s
