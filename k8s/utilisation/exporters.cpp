#include "k8s/utilisation/exporters.h"

#include "k8s/api/apireader.h"
#include "k8s/api/jsonview.h"
#include "k8s/api/resource.h"
#include "k8s/objects/records.h"
#include "k8s/utilisation/proxyfetch.h"
#include "models/formats/telemetry/dcgm.h"

namespace gpuperch::k8s {
namespace {

constexpr int exportersAtOnce = 6;
constexpr std::chrono::seconds exporterTimeout(5);
constexpr std::chrono::minutes exporterListLifetime(2);

int metricsPortOf(const JsonView &pod)
{
    constexpr int usualPort = 9400;
    for (const JsonView &container : pod["spec"]["containers"].items()) {
        for (const JsonView &port : container["ports"].items()) {
            if (port["name"].utf8() == "metrics")
                return static_cast<int>(port["containerPort"].integer(usualPort));
        }
    }
    return usualPort;
}

bool isAdministratorsNamespace(const QString &name)
{
    static const QStringList names{u"kube-system"_s, u"gpu-operator"_s, u"nvidia-gpu-operator"_s,
                                   u"gke-managed-system"_s, u"monitoring"_s};
    return names.contains(name);
}

} // namespace

Exporters::Exporters(ApiReader &reader, QString nameSpace, QObject *parent)
    : QObject(parent), m_reader(reader), m_namespace(std::move(nameSpace))
{
}

void Exporters::read(Callback<Round> done)
{
    m_done = std::move(done);
    if (m_targets.isEmpty() || m_targetsExpiry.hasExpired())
        find({});
    else
        beginRound();
}

void Exporters::find(const QString &nameSpace)
{
    QStringList paths;
    // The Helm chart's label, and the GPU Operator's. Version 0 is served from the API server's cache.
    for (const QString &selector : {u"app.kubernetes.io/name=dcgm-exporter"_s,
                                    u"app=nvidia-dcgm-exporter,app.kubernetes.io/name!=dcgm-exporter"_s})
        paths.append(withQuery(resource::pods.labelled(nameSpace, selector), "resourceVersion", u"0"_s));
    m_reader.getAll(paths, this, [this, nameSpace](const QList<Result<Reply>> &lists) {
        m_targets.clear();
        m_doubt.reset();
        m_seesAllPods = nameSpace.isEmpty();
        for (const Result<Reply> &list : lists) {
            if (list) {
                addTargetsIn(list->body);
            } else if (list.error().kind != Error::Forbidden) {
                m_targets.clear();
                m_done(failure(list.error()));
                return;
            } else if (nameSpace.isEmpty() && !m_namespace.isEmpty()) {
                find(m_namespace);
                return;
            } else {
                m_seesAllPods = false;
            }
        }
        dropDisputedTargets();
        m_targetsExpiry.setRemainingTime(exporterListLifetime);
        beginRound();
    });
}

void Exporters::addTargetsIn(const QByteArray &podList)
{
    JsonParser parser;
    for (const JsonView &pod : parser.parse(podList)["items"].items()) {
        if (pod["status"]["phase"].utf8() != "Running")
            continue;
        const QString nameSpace = pod["metadata"]["namespace"].string();
        const Target target{nameSpace, pod["metadata"]["name"].string(), pod["spec"]["nodeName"].string(),
                            metricsPortOf(pod), isAdministratorsNamespace(nameSpace)};
        if (target.isAdministrators || controllerOf(pod)["kind"].utf8() == "DaemonSet")
            m_targets.append(target);
        else
            m_doubt = {
                Error::Refused,
                Tr::tr(
                    "The GPU readings of the pod %1/%2 are ignored, because no DaemonSet runs it and anybody could "
                    "have started it. Run the DCGM exporter as a DaemonSet, or name a Prometheus in the site defaults.")
                    .arg(nameSpace, target.pod)};
    }
}

void Exporters::dropDisputedTargets()
{
    QSet<QString> settledNodes;
    QHash<QString, QSet<QString>> namespacesByNode;
    for (const Target &target : std::as_const(m_targets)) {
        namespacesByNode[target.node].insert(target.nameSpace);
        if (target.isAdministrators)
            settledNodes.insert(target.node);
    }
    m_targets.removeIf([&](const Target &target) {
        const bool isDisputed = !target.isAdministrators && namespacesByNode[target.node].size() > 1;
        if (isDisputed && !settledNodes.contains(target.node))
            m_doubt = {Error::Refused,
                       Tr::tr("DCGM exporters of several namespaces report on the node %1, so their readings are "
                              "ignored. Remove the wrong one, or name a Prometheus in the site defaults.")
                           .arg(target.node)};
        return isDisputed;
    });
}

void Exporters::beginRound()
{
    if (m_targets.isEmpty() && m_doubt) {
        m_done(failure(*m_doubt));
        return;
    }
    if (m_targets.isEmpty()) {
        m_done(
            failure(m_seesAllPods
                        ? Error{Error::NotFound, Tr::tr("No DCGM exporter runs in this cluster. An admin can install "
                                                        "one, to measure how hard the GPUs work.")}
                        : Error{Error::Forbidden, Tr::tr("You may not look for DCGM exporters in other namespaces.")}));
        return;
    }
    m_round = {};
    m_unread = m_targets;
    readNext();
}

void Exporters::readNext()
{
    while (m_underWay < exportersAtOnce && !m_unread.isEmpty()) {
        const Target target = m_unread.takeFirst();
        const QString path =
            resource::pods.path(target.nameSpace, target.pod) + u":%1/proxy/metrics"_s.arg(target.port);
        ++m_underWay;
        fetchProxied(m_reader, path, exporterTimeout, maxExpositionBytes, this,
                     [this, target](const Result<QByteArray> &text) {
                         --m_underWay;
                         take(target, text);
                         if (m_underWay == 0 && m_unread.isEmpty())
                             endRound();
                         else
                             readNext();
                     });
    }
}

void Exporters::take(const Target &target, const Result<QByteArray> &text)
{
    if (text) {
        ++m_round.answered;
        // Its host name label is often its pod's name, and it can speak only for its own node.
        m_round.gpus += readingsOf(parseExposition(*text), target.node);
        return;
    }
    Error error = text.error();
    if (error.kind == Error::Forbidden)
        m_unread.removeIf([&target](const Target &other) { return other.nameSpace == target.nameSpace; });
    if (error.kind == Error::NotFound)
        m_targetsExpiry = {};
    error.message =
        Tr::tr("The DCGM exporter %1/%2 cannot be read. %3").arg(target.nameSpace, target.pod, error.message);
    m_round.trouble = m_round.trouble.value_or(error);
}

void Exporters::endRound()
{
    Round round = std::exchange(m_round, {});
    if (round.gpus.isEmpty()) {
        m_targetsExpiry = {};
        m_done(failure(round.trouble.value_or(Error{Error::NotFound, Tr::tr("The DCGM exporters report no GPUs.")})));
        return;
    }
    round.gpus = collated(round.gpus);
    if (round.trouble) {
        round.trouble->message =
            Tr::tr("Only %1 of %2 exporters answered. %3")
                .arg(QString::number(round.answered), QString::number(m_targets.size()), round.trouble->message);
    }
    round.trouble = round.trouble ? round.trouble : m_doubt;
    m_done(round);
}

} // namespace gpuperch::k8s
