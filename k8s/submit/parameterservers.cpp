#include "k8s/submit/parameterservers.h"

#include "k8s/api/objects.h"
#include "k8s/copies/original.h"
#include "k8s/labels.h"
#include "k8s/submit/failurepolicy.h"
#include "k8s/submit/podscript.h"
#include "k8s/submit/roles.h"
#include "k8s/submit/scheduling.h"
#include "k8s/submit/services.h"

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

QJsonObject probeOf(const QString &test, std::chrono::seconds patience)
{
    QStringList words = podScript({"addresses"_L1});
    words[2] += u'\n' + test;
    // A slow lookup must not count as a failure.
    QJsonObject probe{{u"periodSeconds"_s, qint64{probePeriod.count()}},
                      {u"timeoutSeconds"_s, 300},
                      {u"failureThreshold"_s, qint64{patience / probePeriod}}};
    setAt(probe, "exec.command", containerWords(words));
    return probe;
}

void wireServer(QJsonObject &job, QJsonObject &pod, const JobSpec &spec)
{
    const QString hasTrainers = u"[ -n \"$(addresses %1)\" ]"_s.arg(trainersName(spec));
    // A server is among its own peers, so without them it is the DNS that has failed.
    const QString cannotTell = u"[ -z \"$(addresses %1)\" ]"_s.arg(peersName(spec));
    QJsonObject container = mainContainerIn(pod);
    container["startupProbe"_L1] = probeOf(hasTrainers, startPatience);
    container["livenessProbe"_L1] = probeOf(u"%1 || %2 || %1"_s.arg(hasTrainers, cannotTell),
                                            spec.retries.toInt() > 0 ? graceWithRetries : graceWithoutRetries);
    // A server has nothing to save.
    for (const char *path :
         {"startupProbe.terminationGracePeriodSeconds", "livenessProbe.terminationGracePeriodSeconds"})
        setAt(container, path, 2);
    setMainContainer(pod, container);

    // It neither runs nor runs out of patience while the workers wait for GPUs.
    QJsonObject podSpec = objectAt(pod, "spec");
    requirePredecessor(podSpec, {{label::trainerOf, spec.name}});
    pod["spec"_L1] = podSpec;
    // One that its probe has stopped must stay so.
    mergeAt(job, "spec", failurePolicyOf({.type = JobType::Training}));
}

void wireTrainer(QJsonObject &pod, const JobSpec &spec)
{
    mergeAt(pod, "metadata.labels", {{label::trainerOf, spec.name}});
    QJsonObject container = mainContainerIn(pod);
    // An image's entrypoint cannot be made to wait. If it ends unseen, the servers go when their patience does.
    if (!container.contains("command"_L1))
        return;
    QStringList wait = podScript({"addresses"_L1, waitScript});
    wait.last() = waitScript;
    wait << QString::number(spec.replicasOf(u"ps"_s)) << readyServersName(spec)
         << QString::number(workerPatience.count());
    const QJsonArray command = container.value("command"_L1).toArray();
    container["command"_L1] = containerWords(wait);
    appendAt(container, "command", command);
    setMainContainer(pod, container);
}

} // namespace

void wireParameterServers(QJsonObject &roleJob, const JobSpec &spec)
{
    const QString role = labelOf(roleJob, label::role);
    if (role.isEmpty() || role == u"evaluator" || spec.replicasOf(u"ps"_s) == 0)
        return;
    QJsonObject pod = objectAt(roleJob, "spec.template");
    role == u"ps" ? wireServer(roleJob, pod, spec) : wireTrainer(pod, spec);
    setAt(roleJob, "spec.template", pod);
}

void unwireParameterServers(QJsonObject &pod)
{
    QJsonObject labels = objectAt(pod, "metadata.labels");
    if (!labels.take(label::trainerOf).isUndefined()) {
        setAt(pod, "metadata.labels", labels);
        QJsonObject container = mainContainerIn(pod);
        if (const QStringList words = container.value("command"_L1).toVariant().toStringList(); !words.isEmpty())
            container["command"_L1] = QJsonArray::fromStringList(withoutWaitForServers(words));
        setMainContainer(pod, container);
    }
    constexpr auto required = "spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution";
    QJsonArray terms;
    std::ranges::copy_if(objectsAt(pod, required), std::back_inserter(terms), [](const QJsonObject &term) {
        return !objectAt(term, "labelSelector.matchLabels").contains(label::trainerOf);
    });
    if (terms.size() < objectsAt(pod, required).size())
        setAt(pod, required, terms);
}

QStringList withoutWaitForServers(const QStringList &words)
{
    return words.value(3) == waitScript && words.first() == u"sh" ? words.mid(waitWords) : words;
}

QList<QJsonObject> parameterServerServices(const QJsonObject &lead, const JobSpec &spec)
{
    if (spec.replicasOf(u"ps"_s) == 0)
        return {};
    return {headlessServiceFor(lead, trainersName(spec), {{label::trainerOf, spec.name}}, Members::Ready),
            headlessServiceFor(lead, readyServersName(spec), {{label::group, spec.name}, {label::role, u"ps"_s}},
                               Members::Ready)};
}

} // namespace gpuperch::k8s
