#include "k8s/manifests/operatorjob.h"

#include "base/text.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/jobmanifest.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/roles.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/metadata.h"

namespace gpuperch::k8s {

namespace {

QString operatorKindOf(const JobSpec &spec)
{
    return spec.framework == Framework::PyTorch ? u"PyTorchJob"_s : u"TFJob"_s;
}

// The operator gives rank 0 to a role of its own.
QList<Role> operatorRolesOf(const JobSpec &spec)
{
    if (spec.framework != Framework::PyTorch || spec.replicasOf(u"master"_s) > 0)
        return spec.roles;
    Role workers = leaderOf(spec);
    Role master = workers;
    master.name = u"master"_s;
    master.replicas = 1;
    return --workers.replicas > 0 ? QList{master, workers} : QList{master};
}

Json replicaSpecOf(const JobSpec &spec, const Role &role, const ClusterFacts &facts)
{
    Json pod = objectAt(jobManifest(spec.forRole(role), facts), "spec.template");
    Json container = objectsAt(pod, "spec.containers").first();
    container["name"] = spec.framework == Framework::PyTorch ? u"pytorch"_s : u"tensorflow"_s;
    setAt(pod, "spec.containers", JsonArray{container});
    removeAt(pod, "spec.restartPolicy");
    return {{u"replicas"_s, role.replicas},
            {u"restartPolicy"_s, spec.retries.toInt() > 0 ? u"OnFailure"_s : u"Never"_s},
            {u"template"_s, pod}};
}

} // namespace

bool usesOperator(const JobSpec &spec, const ClusterFacts &facts)
{
    const bool isInstalled = kubeFactsOf(facts).workloadKinds.contains(operatorKindOf(spec));
    return !spec.roles.isEmpty() && !spec.origin
           && (spec.runner == Operator::Kubeflow || (spec.runner == Operator::Automatic && isInstalled));
}

Problems checkOperator(const JobSpec &spec, const ClusterFacts &facts)
{
    if (!facts.consulted || kubeFactsOf(facts).workloadKinds.contains(operatorKindOf(spec)))
        return {};
    return {
        {Field::Operator,
         Tr::tr("This cluster has no operator for a %1 (the add-on that runs one). Use plain Jobs, which need none.")
             .arg(operatorKindOf(spec)),
         Problem::Refused,
         {{Tr::tr("Use plain Jobs"), [](JobSpec &fixed) { fixed.runner = Operator::None; }}}}};
}

Json operatorJobOf(const JobSpec &spec, const ClusterFacts &facts)
{
    Json replicas = Json::object();
    for (const Role &role : operatorRolesOf(spec))
        replicas[jsonKey(role.isParameterServer() ? u"PS"_s : role.name.first(1).toUpper() + role.name.sliced(1))] =
            replicaSpecOf(spec, role, facts);

    const Json plain = jobManifest(spec.forRole(leaderOf(spec)), facts);
    Json policy = picked(objectAt(plain, "spec"), {"activeDeadlineSeconds", "ttlSecondsAfterFinished", "suspend"});
    // Stops the parameter servers at the end, and keeps the finished pods for their logs.
    overlay(policy, compact({{"cleanPodPolicy", u"Running"_s},
                             {"backoffLimit", onlyIf(spec.retries.toInt() > 0, spec.retries.toInt())}}));
    return {{u"apiVersion"_s, u"kubeflow.org/v1"_s},
            {u"kind"_s, operatorKindOf(spec)},
            {u"metadata"_s, objectAt(plain, "metadata")},
            {u"spec"_s,
             Json{{"runPolicy", policy},
                  {spec.framework == Framework::PyTorch ? u"pytorchReplicaSpecs"_s : u"tfReplicaSpecs"_s, replicas}}}};
}

Json leadingPodLabels(const JobSpec &spec, const ClusterFacts &facts)
{
    const Json original = spec.origin ? Original(*spec.origin).workload() : Json::object();
    const WorkloadKind *kind = usesOperator(spec, facts) ? workloadKindOf(u"kubeflow.org/v1"_s, operatorKindOf(spec))
                                                         : servedKindOf(original).kind;
    Json labels{{QLatin1StringView((kind && kind->podLabel ? *kind : jobKind()).podLabel), spec.name}};
    constexpr auto role = "training.kubeflow.org/replica-type"_L1;
    if (usesOperator(spec, facts))
        labels[jsonKey(role)] = spec.framework == Framework::PyTorch ? u"master"_s : leaderOf(spec).name;
    else if (const bool hasMaster = valueAt(original, "spec.pytorchReplicaSpecs.Master").is_object();
             hasMaster || workerCountPathOf(original))
        labels[jsonKey(role)] = hasMaster ? u"master"_s : u"worker"_s;
    return labels;
}

} // namespace gpuperch::k8s
