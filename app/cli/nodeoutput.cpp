#include "app/cli/nodeoutput.h"

#include <QDateTime>

namespace gpuperch::cli {

namespace {

Json nodeData(const NodeHealth &health, const NodeGpus &gpus)
{
    JsonArray problems;
    for (const NodeProblem &problem : health.problems)
        problems.push_back(Json{{"kind", problem.kindName()},
                                {"subject", problem.subject},
                                {"message", problem.message},
                                {"evidence", problem.evidence},
                                {"unhealthy", problem.isUnhealthy},
                                {"since", timeValue(problem.since)},
                                {"mayBeOlder", problem.mayBeOlder}});
    JsonArray failures;
    for (const NodeFailure &each : health.failures)
        failures.push_back(Json{{"name", each.job->name},
                                {"namespace", each.job->nameSpace},
                                {"failedAt", timeValue(each.at)},
                                {"message", each.message}});
    return {{u"name"_s, health.node.name},
            {u"ready"_s, health.node.isReady},
            {u"cordoned"_s, health.node.isCordoned},
            {u"healthy"_s, !health.isUnhealthy()},
            {u"model"_s, gpus.model},
            {u"gpus"_s, gpus.total},
            {u"used"_s, gpus.used ? Json(*gpus.used) : Json()},
            {u"unit"_s, gpus.unit.kindName()},
            {u"temperature"_s, health.hottest ? Json(*health.hottest) : Json()},
            {u"problems"_s, problems},
            {u"failedJobs"_s, failures}};
}

void printNodeTables(const QList<NodeHealth> &nodes, const QList<NodeGpus> &gpus)
{
    const qint64 now = QDateTime::currentSecsSinceEpoch();
    QList<QStringList> rows{{u"NODE"_s, u"STATE"_s, u"MODEL"_s, u"IN USE"_s, u"HOTTEST"_s}};
    QList<QStringList> problems{{u"NODE"_s, u"WHEN"_s, u"PROBLEM"_s}};
    for (qsizetype index = 0; index < nodes.size(); ++index) {
        const NodeHealth &health = nodes[index];
        rows.append({health.node.name, stateTextOf(health), orDash(gpus[index].model), gpus[index].text,
                     orDash(hottestTextOf(health))});
        for (const NodeProblem &problem : health.problems)
            problems.append({health.node.name, orDash(problem.ageText(now)), problem.message});
    }
    printTable(rows);
    if (problems.size() == 1)
        return;
    printLine({});
    printTable(problems);
}

} // namespace

void printNodes(Format format, const NodeHealthFeed &feed, const Occupancy &occupancy)
{
    const QList<NodeGpus> gpus = gpusOnNodes(feed.nodes(), occupancy.accounts());
    if (format != Format::Table) {
        JsonArray array;
        std::ranges::transform(feed.nodes(), gpus, std::back_inserter(array), nodeData);
        printData(format, array);
    } else if (feed.nodes().isEmpty()) {
        note(Tr::tr("No node has GPUs."));
    } else {
        printNodeTables(feed.nodes(), gpus);
    }
    std::ranges::for_each(caveatsOnNodes(feed.readingsStatus(), occupancy.fleet().seesAllLoads), note);
}

void announceDrain(const DrainPlan &plan)
{
    if (!plan.effects.isEmpty())
        note(Tr::tr("Draining %1 affects:").arg(plan.node));
    for (const DrainEffect &effect : plan.effects)
        note(u"  %1: %2"_s.arg(effect.owner.isEmpty() ? effect.job
                                                      : u"%1 (%2)"_s.arg(effect.job, oneLine(effect.owner, 80)),
                               effect.message));
}

void printDrainPlan(Format format, const DrainPlan &plan, bool isDrained)
{
    if (format == Format::Table && (isDrained || plan.effects.isEmpty())) {
        printLine((isDrained ? Tr::tr("Node %1 drained") : Tr::tr("Node %1 has nothing to evict")).arg(plan.node));
        return;
    }
    JsonArray pods;
    QList<QStringList> rows{{u"JOB"_s, u"OWNER"_s, u"POD"_s, u"GPUS"_s, u"WHAT HAPPENS"_s}};
    for (const auto &[pod, job, owner, title, message] : plan.effects) {
        rows.append({job, orDash(owner), pod.name, QString::number(pod.gpus), message});
        pods.push_back(Json{{"name", pod.name},
                            {"namespace", pod.nameSpace},
                            {"job", job.section(u'/', 1)},
                            {"owner", owner},
                            {"gpus", pod.gpus},
                            {"fate", pod.fateName()},
                            {"losesWork", pod.needsConsent()},
                            {"message", message}});
    }
    if (format == Format::Table)
        printTable(rows);
    else
        printData(format, Json{{"name", plan.node}, {"drained", isDrained}, {"pods", pods}});
}

} // namespace gpuperch::cli
