#include "k8s/manifests/roles.h"

#include "k8s/manifests/jobmanifest.h"
#include "k8s/manifests/services.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "models/domain/names.h"

namespace gpuperch::k8s {
namespace {

constexpr int tensorFlowPort = 2222;
constexpr int pyTorchPort = 29500;
constexpr auto ownIndex = "$(JOB_COMPLETION_INDEX)"_L1;

const Role *roleNamed(const JobSpec &spec, QStringView name)
{
    const auto found = std::ranges::find_if(spec.roles, [name](const Role &role) { return role.name == name; });
    return found == spec.roles.end() ? nullptr : &*found;
}

QString jobNameOf(const JobSpec &spec, const Role &role)
{
    return role == leaderOf(spec) ? spec.name : spec.name + u'-' + role.name;
}

QString hostOf(const JobSpec &spec, const Role &role, int index)
{
    return u"%1-%2.%3"_s.arg(jobNameOf(spec, role), QString::number(index), peersName(spec));
}

// Kubernetes cannot add, and the workers' ranks follow the master's.
bool needsRankShift(const JobSpec &spec, const Role &role)
{
    return spec.framework == Framework::PyTorch && role.name == u"worker" && roleNamed(spec, u"master");
}

QStringList rankShift()
{
    return {u"sh"_s, u"-c"_s, uR"(RANK=$((JOB_COMPLETION_INDEX + 1)); export RANK PET_NODE_RANK=$RANK; exec "$@")"_s,
            u"sh"_s};
}

QList<Variable> tensorFlowVariables(const JobSpec &spec, const Role &role)
{
    Json cluster = Json::object();
    for (const Role &each : spec.roles) {
        JsonArray hosts;
        for (int index = 0; index < each.replicas; ++index)
            hosts.push_back(u"%1:%2"_s.arg(hostOf(spec, each, index)).arg(tensorFlowPort));
        // An evaluator reads checkpoints, and is no part of the training cluster.
        if (each.name != u"evaluator")
            cluster[jsonKey(each.name)] = hosts;
    }
    const QString peers = QString::fromUtf8(jsonBytes(cluster));
    return {{u"TF_CONFIG"_s, uR"({"cluster":%1,"task":{"type":"%2","index":%3}})"_s.arg(peers, role.name, ownIndex)}};
}

// Scripts that are started directly read the plain names, and torchrun those with PET_.
QList<Variable> pyTorchVariables(const JobSpec &spec, const Role &role)
{
    const Role *master = roleNamed(spec, u"master");
    const QString host = hostOf(spec, master ? *master : leaderOf(spec), 0);
    const QString port = QString::number(pyTorchPort);
    const QString size = QString::number(spec.podCount());
    QList<Variable> variables{{u"MASTER_ADDR"_s, host},     {u"PET_MASTER_ADDR"_s, host}, {u"MASTER_PORT"_s, port},
                              {u"PET_MASTER_PORT"_s, port}, {u"WORLD_SIZE"_s, size},      {u"PET_NNODES"_s, size}};
    if (!needsRankShift(spec, role))
        variables += {{u"RANK"_s, ownIndex}, {u"PET_NODE_RANK"_s, ownIndex}};
    if (const qint64 gpus = spec.forRole(role).gpuCount(); gpus > 1)
        variables.append({u"PET_NPROC_PER_NODE"_s, QString::number(gpus)});
    return variables;
}

QList<Variable> wiringOf(const JobSpec &spec, const Role &role)
{
    return spec.framework == Framework::TensorFlow ? tensorFlowVariables(spec, role) : pyTorchVariables(spec, role);
}

Json roleJob(const JobSpec &spec, const Role &role, const ClusterFacts &facts)
{
    JobSpec replica = spec.forRole(role);
    QList<Variable> wiring = wiringOf(spec, role);
    wiring.removeIf([&replica](const Variable &each) {
        return std::ranges::count(replica.environment, each.name, &Variable::name) > 0;
    });
    replica.environment = wiring + replica.environment;
    if (needsRankShift(spec, role)) {
        replica.words = rankShift() + replica.words;
    }

    Json job = jobManifest(replica, facts);
    for (const char *labels : {"metadata.labels", "spec.template.metadata.labels"})
        mergeAt(job, labels, {{label::group, spec.name}, {label::role, role.name}});
    mergeAt(job, "spec",
            {{"completionMode", u"Indexed"_s}, {"completions", role.replicas}, {"parallelism", role.replicas}});

    // Kubernetes would add this variable last, where the others could not refer to it.
    Json index{{"name", u"JOB_COMPLETION_INDEX"_s}};
    setAt(index, "valueFrom.fieldRef.fieldPath", u"metadata.annotations['batch.kubernetes.io/job-completion-index']"_s);
    Json container = objectsAt(job, "spec.template.spec.containers").first();
    JsonArray variables = arrayAt(container, "env");
    variables.insert(variables.begin(), index);
    container["env"] = variables;
    mergeAt(job, "spec.template.spec", {{"containers", JsonArray{container}}, {"subdomain", peersName(spec)}});
    return job;
}

} // namespace

QString peersName(const JobSpec &spec)
{
    return serviceName(spec.name + "-peers"_L1);
}

const Role &leaderOf(const JobSpec &spec)
{
    for (const QStringView name : {QStringView(u"worker"), {u"chief"}, {u"master"}, {u"evaluator"}}) {
        if (const Role *role = roleNamed(spec, name))
            return *role;
    }
    return spec.roles.first();
}

Problems checkRoles(const JobSpec &spec)
{
    Problems problems;
    for (const Role &role : spec.roles) {
        if (const QString host = hostOf(spec, role, role.replicas - 1).section(u'.', 0, 0); !isLabelName(host))
            problems.append(
                {Field::Name,
                 Tr::tr("The host name %1 would be longer than 63 characters. Shorten the job's name.").arg(host)});
        if (needsRankShift(spec, role) && !spec.forRole(role).replacesEntrypoint)
            problems.append({Field::Command,
                             Tr::tr("A job with a master and workers needs its whole command, so that gpuperch can set "
                                    "each worker's rank before it starts. Give the command, as with --command.")});
    }
    return problems;
}

void removeRoleWiring(JobSpec &spec)
{
    if (spec.words.mid(0, rankShift().size()) == rankShift())
        spec.words.remove(0, rankShift().size());
    // These name other pods, and so are stale even where they differ, as when the parameter servers are gone.
    const QList<Variable> wiring = wiringOf(spec, leaderOf(spec));
    spec.environment.removeIf(
        [&](const Variable &each) { return wiring.contains(each) || each.value.contains(peersName(spec)); });
}

Json leadingJobOf(const JobSpec &spec, const ClusterFacts &facts)
{
    return roleJob(spec, leaderOf(spec), facts);
}

QList<Json> followersOf(const Json &lead, const JobSpec &spec, const ClusterFacts &facts)
{
    QList<Json> objects{headlessServiceFor(lead, peersName(spec), {{label::group, spec.name}}, Members::All)};
    for (const Role &role : spec.roles) {
        if (role == leaderOf(spec))
            continue;
        Json job = roleJob(spec, role, facts);
        mergeAt(job, "metadata", picked(dependentMetadata(lead, jobNameOf(spec, role)), {"name", "ownerReferences"}));
        objects.append(job);
    }
    return objects;
}

} // namespace gpuperch::k8s
