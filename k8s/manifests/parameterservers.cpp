#include "k8s/manifests/parameterservers.h"

#include "k8s/manifests/failurepolicy.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/podscript.h"
#include "k8s/manifests/roles.h"
#include "k8s/manifests/scheduling.h"
#include "k8s/manifests/services.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto waitScript = "await-servers"_L1;
// "sh -c SCRIPT NAME" and the script's three arguments.
constexpr qsizetype waitWords = 7;
constexpr auto probePeriod = 3s;
// For the other side to get a node and pull its image. A worker holds GPUs meanwhile.
constexpr auto startPatience = 3600s;
constexpr auto workerPatience = 1800s;
// How long servers outlast the last training pod. A Job waits up to 6 minutes before it tries again.
constexpr auto graceWithoutRetries = 30s;
constexpr auto graceWithRetries = 600s;

QString trainersName(const JobSpec &spec)
{
    return serviceName(spec.name + "-trainers"_L1);
}

QString readyServersName(const JobSpec &spec)
{
    return serviceName(spec.name + "-servers"_L1);
}

Json probeOf(const QString &test, std::chrono::seconds patience)
{
    QStringList words = podScript({"addresses"_L1});
    words[2] += u'\n' + test;
    // A slow lookup must not count as a failure.
    Json probe{{"periodSeconds", qint64{probePeriod.count()}},
               {"timeoutSeconds", 300},
               {"failureThreshold", qint64{patience / probePeriod}}};
    setAt(probe, "exec.command", containerWords(words));
    return probe;
}

void wireServer(Json &job, Json &pod, const JobSpec &spec)
{
    const QString hasTrainers = u"[ -n \"$(addresses %1)\" ]"_s.arg(trainersName(spec));
    // A server is among its own peers, so without them it is the DNS that has failed.
    const QString cannotTell = u"[ -z \"$(addresses %1)\" ]"_s.arg(peersName(spec));
    Json container = mainContainerIn(pod);
    container["startupProbe"] = probeOf(hasTrainers, startPatience);
    container["livenessProbe"] = probeOf(u"%1 || %2 || %1"_s.arg(hasTrainers, cannotTell),
                                         spec.retries.toInt() > 0 ? graceWithRetries : graceWithoutRetries);
    // A server has nothing to save.
    for (const char *path :
         {"startupProbe.terminationGracePeriodSeconds", "livenessProbe.terminationGracePeriodSeconds"})
        setAt(container, path, 2);
    setMainContainer(pod, container);

    // It neither runs nor runs out of patience while the workers wait for GPUs.
    Json podSpec = objectAt(pod, "spec");
    requirePredecessor(podSpec, {{label::trainerOf, spec.name}});
    pod["spec"] = podSpec;
    // One that its probe has stopped must stay so.
    mergeAt(job, "spec", failurePolicyOf({.type = JobType::Training}));
}

void wireTrainer(Json &pod, const JobSpec &spec)
{
    mergeAt(pod, "metadata.labels", {{label::trainerOf, spec.name}});
    Json container = mainContainerIn(pod);
    // An image's entrypoint cannot be made to wait. If it ends unseen, the servers go when their patience does.
    if (!hasMember(container, "command"))
        return;
    QStringList wait = podScript({"addresses"_L1, waitScript});
    wait.last() = waitScript;
    wait << QString::number(spec.replicasOf(u"ps"_s)) << readyServersName(spec)
         << QString::number(workerPatience.count());
    const JsonArray command = arrayAt(container, "command");
    container["command"] = containerWords(wait);
    appendAt(container, "command", command);
    setMainContainer(pod, container);
}

} // namespace

void wireParameterServers(Json &roleJob, const JobSpec &spec)
{
    const QString role = labelOf(roleJob, label::role);
    if (role.isEmpty() || role == u"evaluator" || spec.replicasOf(u"ps"_s) == 0)
        return;
    Json pod = objectAt(roleJob, "spec.template");
    role == u"ps" ? wireServer(roleJob, pod, spec) : wireTrainer(pod, spec);
    setAt(roleJob, "spec.template", pod);
}

void unwireParameterServers(Json &pod)
{
    Json labels = objectAt(pod, "metadata.labels");
    if (!takeMember(labels, label::trainerOf).is_null()) {
        setAt(pod, "metadata.labels", labels);
        Json container = mainContainerIn(pod);
        if (const QStringList words = asTexts(valueAt(container, "command")); !words.isEmpty())
            container["command"] = jsonArrayOf(withoutWaitForServers(words));
        setMainContainer(pod, container);
    }
    constexpr auto required = "spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution";
    JsonArray terms;
    std::ranges::copy_if(objectsAt(pod, required), std::back_inserter(terms), [](const Json &term) {
        return !hasMember(objectAt(term, "labelSelector.matchLabels"), label::trainerOf);
    });
    if (std::ssize(terms) < objectsAt(pod, required).size())
        setAt(pod, required, terms);
}

QStringList withoutWaitForServers(const QStringList &words)
{
    return words.value(3) == waitScript && words.first() == u"sh" ? words.mid(waitWords) : words;
}

QList<Json> parameterServerServices(const Json &lead, const JobSpec &spec)
{
    if (spec.replicasOf(u"ps"_s) == 0)
        return {};
    return {headlessServiceFor(lead, trainersName(spec), {{label::trainerOf, spec.name}}, Members::Ready),
            headlessServiceFor(lead, readyServersName(spec), {{label::group, spec.name}, {label::role, u"ps"_s}},
                               Members::Ready)};
}

} // namespace gpuperch::k8s
