#include "k8s/objects/kinds.h"

#include "base/text.h"

#include <QMutex>

#include <deque>

namespace gpuperch::k8s {

namespace {

constexpr auto kubeflowLabel = "training.kubeflow.org/job-name";
constexpr auto jobSetLabel = "jobset.sigs.k8s.io/jobset-name";

// clang-format off
constexpr auto kindTable = std::to_array<WorkloadKind>({
    {"Job",        "batch",           "jobs",        "job-name",    "spec.suspend"},
    {"Pod",        "",                "pods",        nullptr,       nullptr, {"status.phase"}},
    {.name = "Deployment", .group = "apps", .plural = "deployments", .type = JobType::Interactive, .needsGpus = true},
    {.name = "StatefulSet", .group = "apps", .plural = "statefulsets", .strayLabel = "notebook-name",
     .strayPath = "spec.template.metadata.labels.notebook-name", .type = JobType::Interactive, .needsGpus = true},
    {"TFJob",      "kubeflow.org",    "tfjobs",      kubeflowLabel, "spec.runPolicy.suspend"},
    {"PyTorchJob", "kubeflow.org",    "pytorchjobs", kubeflowLabel, "spec.runPolicy.suspend"},
    {"MPIJob",     "kubeflow.org",    "mpijobs",     kubeflowLabel, "spec.runPolicy.suspend"},
    {"JAXJob",     "kubeflow.org",    "jaxjobs",     kubeflowLabel, "spec.runPolicy.suspend"},
    {"XGBoostJob", "kubeflow.org",    "xgboostjobs", kubeflowLabel, "spec.runPolicy.suspend"},
    {"PaddleJob",  "kubeflow.org",    "paddlejobs",  kubeflowLabel, "spec.runPolicy.suspend"},
    {"JobSet",     "jobset.x-k8s.io", "jobsets",     jobSetLabel,   "spec.suspend"},
    {"RunaiJob",   "run.ai",          "runaijobs",   "release",     "spec.suspend"},
    {"Job",        "batch.volcano.sh", "jobs",       "volcano.sh/job-name", nullptr, {"status.state.phase"}},
    {.name = "TrainJob", .group = "trainer.kubeflow.org", .plural = "trainjobs", .podLabel = jobSetLabel,
     .suspendPath = "spec.suspend", .strayLabel = jobSetLabel, .strayPath = "metadata.name", .hasTemplates = false},
    {.name = "RayJob", .group = "ray.io", .plural = "rayjobs", .podLabel = "job-name", .suspendPath = "spec.suspend",
     .phasePaths = {"status.jobStatus", "status.jobDeploymentStatus"},
     .strayLabel = "ray.io/cluster", .strayPath = "status.rayClusterName"},
    {.name = "RayCluster", .group = "ray.io", .plural = "rayclusters", .podLabel = "ray.io/cluster",
     .suspendPath = "spec.suspend", .strayLabel = "ray.io/cluster", .strayPath = "metadata.name",
     .type = JobType::Interactive},
    {.name = "Workflow", .group = "argoproj.io", .plural = "workflows", .podLabel = "workflows.argoproj.io/workflow",
     .suspendPath = "spec.suspend", .phasePaths = {"status.phase"}, .hasTemplates = false},
    {.name = "Notebook", .group = "kubeflow.org", .plural = "notebooks", .podLabel = "notebook-name",
     .suspendPath = "metadata.annotations.kubeflow-resource-stopped",
     .strayLabel = "notebook-name", .strayPath = "metadata.name", .type = JobType::Interactive},
});
// clang-format on

struct LearntKind
{
    QByteArray name;
    QByteArray group;
    QByteArray plural;
    WorkloadKind kind{.name = name.constData(),
                      .group = group.constData(),
                      .plural = plural.constData(),
                      .hasTemplates = false,
                      .needsGpus = true,
                      .isLearnt = true};
};

struct LearntKinds
{
    QMutex mutex;
    std::deque<LearntKind> kinds;
};

LearntKinds &learntKinds()
{
    static LearntKinds learnt;
    return learnt;
}

const WorkloadKind *findLearnt(const std::function<bool(const WorkloadKind &)> &isWanted)
{
    LearntKinds &learnt = learntKinds();
    const QMutexLocker lock(&learnt.mutex);
    const auto found = std::ranges::find_if(learnt.kinds, isWanted, &LearntKind::kind);
    return found == learnt.kinds.end() ? nullptr : &found->kind;
}

QStringView groupIn(const QString &apiVersion)
{
    return QStringView(apiVersion).first(std::max<qsizetype>(apiVersion.indexOf(u'/'), 0));
}

auto isKind(const QString &apiVersion, const QString &kind)
{
    return [&kind, group = groupIn(apiVersion)](const WorkloadKind &each) {
        return kind == QLatin1StringView(each.name) && group == QLatin1StringView(each.group);
    };
}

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

const WorkloadKind &deploymentKind()
{
    return kindTable[2];
}

const WorkloadKind &statefulSetKind()
{
    return kindTable[3];
}

QList<ServedKind> builtInKinds()
{
    return {{&jobKind(), resource::jobs.apiVersion},
            {&podKind(), resource::pods.apiVersion},
            {&deploymentKind(), resource::deployments.apiVersion},
            {&statefulSetKind(), resource::deployments.apiVersion}};
}

const WorkloadKind *workloadKindOf(const QString &apiVersion, const QString &kind)
{
    const auto *found = std::ranges::find_if(kindTable, isKind(apiVersion, kind));
    return found == kindTable.end() ? nullptr : found;
}

void learnKind(const QString &apiVersion, const QString &kind, const QString &plural)
{
    LearntKinds &learnt = learntKinds();
    const QMutexLocker lock(&learnt.mutex);
    if (std::ranges::none_of(learnt.kinds, isKind(apiVersion, kind), &LearntKind::kind))
        learnt.kinds.push_back({kind.toLatin1(), groupIn(apiVersion).toLatin1(), plural.toLatin1()});
}

const WorkloadKind *anyKindOf(const QString &apiVersion, const QString &kind)
{
    const WorkloadKind *listed = workloadKindOf(apiVersion, kind);
    return listed ? listed : findLearnt(isKind(apiVersion, kind));
}

const WorkloadKind &kindShownAs(const QString &name)
{
    const auto isNamed = [&name](const WorkloadKind &kind) { return shownNameOf(kind) == name; };
    const auto *listed = std::ranges::find_if(kindTable, isNamed);
    const WorkloadKind *found = listed == kindTable.end() ? findLearnt(isNamed) : listed;
    return found ? *found : jobKind();
}

QString shownNameOf(const WorkloadKind &kind)
{
    return QLatin1StringView(kind.group) == "batch.volcano.sh"_L1 ? u"VolcanoJob"_s : QString::fromLatin1(kind.name);
}

} // namespace gpuperch::k8s
