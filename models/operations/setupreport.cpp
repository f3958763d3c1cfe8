#include "models/operations/setupreport.h"

#include "models/domain/cluster.h"
#include "models/domain/fleetview.h"

namespace gpuperch {

namespace {

qint64 acceleratorsIn(const Amounts &amounts)
{
    qint64 thousandths = 0;
    for (const auto [name, amount] : amounts.asKeyValueRange())
        thousandths += isAcceleratorResource(name) ? amount : 0;
    return thousandths / 1000;
}

} // namespace

CheckResult CheckResult::failing(Topic topic, const Error &error)
{
    return {topic, Failed, error.message, error.detail};
}

QString nameOf(CheckResult::Topic topic)
{
    return QStringList{u"kubeconfig"_s, u"route"_s, u"login"_s, u"rights"_s, u"gpus"_s, u"forwarding"_s, u"features"_s}
        .at(topic);
}

QString nameOf(CheckResult::Verdict verdict)
{
    return QStringList{u"ok"_s, u"warning"_s, u"failed"_s, u"skipped"_s}.at(verdict);
}

CheckResult gpuCheckResult(const FleetView &fleet)
{
    if (!fleet.status.isComplete())
        return CheckResult::failing(CheckResult::Gpus, fleet.status.error.value_or(Error()));
    if (!fleet.nodes) {
        return {CheckResult::Gpus, CheckResult::Skipped,
                Tr::tr("Jobs can still ask for GPUs. To count them, ask an admin for list and watch on nodes.")};
    }
    qint64 usable = 0;
    QStringList troubles;
    for (const Node &node : *fleet.nodes) {
        const qint64 offered = acceleratorsIn(node.allocatable);
        const qint64 unhealthy = acceleratorsIn(node.capacity) - offered;
        if (offered > 0 && !node.isReady)
            troubles.append(Tr::tr("%1 is not ready. Ask an admin to look at it.").arg(node.name));
        else if (offered > 0 && node.isCordoned)
            troubles.append(Tr::tr("%1 is cordoned, and takes no new jobs.").arg(node.name));
        else
            usable += offered;
        if (unhealthy > 0)
            troubles.append(Tr::tr("%1 has %2 out of order. Ask an admin to look at it.")
                                .arg(node.name, gpuCountText(static_cast<double>(unhealthy))));
    }
    if (usable == 0 && troubles.isEmpty()) {
        return {CheckResult::Gpus, CheckResult::Warning,
                Tr::tr("No node offers a GPU. Unless such nodes start on demand, ask an admin to check the driver and "
                       "the device plugin.")};
    }
    QStringList lines{Tr::tr("%1 in service.").arg(gpuCountText(static_cast<double>(usable)))};
    if (!fleet.seesAllLoads)
        lines.append(Tr::tr("To see how many are free, ask an admin for list and watch on pods in all namespaces."));
    return {CheckResult::Gpus, troubles.isEmpty() ? CheckResult::Ok : CheckResult::Warning,
            firstLinesOf(lines + troubles, 6)};
}

SetupReport::SetupReport(const Result<std::shared_ptr<Cluster>> &cluster, const QString &nameSpace)
    : m_cluster(cluster.value_or(nullptr))
{
    if (!cluster) {
        m_findings.append(CheckResult::failing(CheckResult::Config, cluster.error()));
        skipTheRest(Tr::tr("Needs a kubeconfig that works."));
        return;
    }
    if (!m_cluster->setupChecks()) {
        skipTheRest(Tr::tr("This kind of cluster has no such check."));
        return;
    }
    m_cluster->setupChecks()->runChecks(nameSpace, &m_requests, [this](const CheckResult &finding) {
        m_findings.append(finding);
        emit changed();
    });
}

SetupReport::~SetupReport() = default;

bool SetupReport::hasFailed() const
{
    return std::ranges::find(m_findings, CheckResult::Failed, &CheckResult::verdict) != m_findings.end();
}

QList<QStringList> SetupReport::table() const
{
    QList<QStringList> rows;
    for (const CheckResult &finding : m_findings) {
        QStringList lines = finding.message.split(u'\n');
        rows.append({nameOf(finding.topic), nameOf(finding.verdict), lines.takeFirst()});
        for (const QString &line : lines + finding.detail.split(u'\n', Qt::SkipEmptyParts))
            rows.append({{}, {}, line});
    }
    return rows;
}

void SetupReport::skipTheRest(const QString &reason)
{
    while (!isFinished())
        m_findings.append({static_cast<CheckResult::Topic>(m_findings.size()), CheckResult::Skipped, reason});
}

} // namespace gpuperch
