#include "models/formats/telemetry/kubestate.h"

#include "models/formats/telemetry/prometheus.h"
#include "models/rules/capacity/accounts.h"

namespace gpuperch::prometheus {
namespace {

constexpr double largestFigure = 1e11;

QString ownLabelOf(const SeriesLabels &labels, const QString &name)
{
    return labels.value("exported_"_L1 + name, labels.value(name));
}

QString modelInLabels(const SeriesLabels &labels)
{
    for (const auto [name, value] : labels.asKeyValueRange()) {
        if (name.startsWith("label_"_L1))
            return modelOf(Node{.deviceModel = value});
    }
    return {};
}

} // namespace

Result<QList<Period>> coverageIn(const QByteArray &reply, qint64 step)
{
    return seriesOfResult(reply).map([step](const JsonArray &series) {
        QList<Period> runs;
        for (const Json &point : arrayAt(itemOf(series, 0), "values")) {
            const qint64 at = qRound64(std::clamp(asDouble(valueAt(point, "0")), 0.0, largestFigure));
            if (runs.isEmpty() || at - runs.last().to > step)
                runs.append({at, at});
            runs.last().to = at;
        }
        return runs;
    });
}

Result<void> PodCollector::add(const QByteArray &reply, const Slice &slice)
{
    return seriesOfResult(reply).map([&](const JsonArray &all) {
        for (const Json &series : all) {
            const SeriesLabels labels = labelsOfSeries(series);
            if (const double value = numberIn(valueAt(series, "value")); value >= 0 && value < largestFigure)
                addFigure(labels.value(u"figure"_s), labels, value, slice);
        }
        for (const QString &uid : std::exchange(m_inSlice, {}))
            extend(m_pods[uid], slice);
    });
}

void PodCollector::addFigure(const QString &figure, const SeriesLabels &labels, double value, const Slice &slice)
{
    const QString team = ownLabelOf(labels, u"namespace"_s);
    const QString node = ownLabelOf(labels, u"node"_s);
    const TeamAndName job{team, labels.value(u"job_name"_s)};
    if (figure == u"hasRequests" || figure == u"hasStarts") {
        m_exported.insert(figure);
    } else if (figure == u"firstCreation" || figure == u"lastCreation") {
        m_jobCreations[job].insert(qRound64(value));
    } else if (figure == u"owner") {
        m_jobOwners[job][slice.period.to].insert(labels.value(u"annotation_gpuperch_owner"_s));
    } else if (figure == u"model" && !modelInLabels(labels).isEmpty()) {
        m_models.insert(node, modelInLabels(labels));
    } else if (figure == u"busy" || figure == u"idle") {
        SeriesLabels device = labels;
        device.insert(u"gpu"_s, u"0"_s);
        const GpuReading holder = gpuNamedBy(device).value_or(GpuReading());
        Activity &activity = m_deviceSeconds[{holder.nameSpace, holder.pod}][slice.period.to];
        activity.period = slice.period;
        (figure == u"busy" ? activity.busy : activity.idle) += value * static_cast<double>(slice.useStep());
    }
    const QString uid = labels.value(u"uid"_s);
    if (uid.isEmpty())
        return;
    m_inSlice.insert(uid);
    Pod &pod = m_pods[uid];
    if (figure == u"gpus") {
        pod.use.team = team;
        pod.use.pod = ownLabelOf(labels, u"pod"_s);
        pod.use.gpus = std::max(pod.use.gpus, value);
        pod.use.node = pod.use.node.isEmpty() ? node : pod.use.node;
    } else if (figure == u"seen" && qRound64(value) > pod.seenAt) {
        // Before a pod has a node, its series may carry that of kube-state-metrics itself.
        pod.seenAt = qRound64(value);
        pod.use.node = node;
    } else if (figure == u"start") {
        pod.use.period.from = qRound64(value);
    } else if (figure == u"completion") {
        pod.completedAt = qRound64(value);
    } else if (figure == u"endedShare") {
        pod.endedShare = value;
    } else if (figure == u"creator") {
        pod.creator = labels.value(u"created_by_name"_s);
    }
}

// A pod that has ended is listed until it is deleted. It has a completion time as soon as any container has ended, and
// none if it was evicted or refused by its node.
void PodCollector::extend(Pod &pod, const Slice &slice)
{
    const double endedShare = std::exchange(pod.endedShare, 0);
    const Period listed = slice.period.within({pod.use.period.from, std::exchange(pod.seenAt, 0)});
    qint64 &end = pod.use.period.to;
    if (endedShare > 0 && pod.completedAt > 0)
        end = pod.completedAt;
    else if (!pod.hasEnded && endedShare < 1 && !listed.isEmpty())
        end = listed.to - qRound64(endedShare * static_cast<double>(listed.seconds()));
    pod.hasEnded |= endedShare > 0;
}

QList<PodUse> PodCollector::pods(const QList<Period> &observed) const
{
    QHash<TeamAndName, QList<Period>> periodsByName;
    for (const Pod &pod : m_pods)
        periodsByName[{pod.use.team, pod.use.pod}].append(pod.use.period);
    QList<PodUse> uses;
    QHash<QString, qsizetype> firstOfJob;
    for (const Pod &pod : m_pods) {
        PodUse use = pod.use;
        if (use.period.from == 0 || use.period.isEmpty() || use.gpus <= 0)
            continue;
        const TeamAndName job{use.team, pod.creator.isEmpty() || pod.creator == u"<none>" ? use.pod : pod.creator};
        // A job's name may be used again.
        qint64 createdAt = 0;
        for (const qint64 creation : m_jobCreations.value(job))
            createdAt = creation <= use.period.from ? std::max(createdAt, creation) : createdAt;
        use.job = job.first + u'/' + job.second + u'/' + QString::number(createdAt);
        const QMap<qint64, QSet<QString>> owners = m_jobOwners.value(job);
        if (const auto then = owners.upperBound(use.period.from); then != owners.end() && then->size() == 1)
            use.owner = *then->begin();
        use.model = m_models.value(use.node);
        use.activity = activityOf(use, periodsByName.value({use.team, use.pod}));
        if (std::ranges::any_of(
                observed, [&](const Period &each) { return each.from <= createdAt && use.period.from <= each.to; }))
            use.waited = use.period.from - createdAt;
        const auto first = firstOfJob.constFind(use.job);
        if (first != firstOfJob.cend() && uses[*first].period.from <= use.period.from) {
            use.waited.reset();
        } else {
            if (first != firstOfJob.cend())
                uses[*first].waited.reset();
            firstOfJob.insert(use.job, uses.size());
        }
        uses.append(use);
    }
    return uses;
}

// DCGM names a pod, but has no uid, so successive pods of one name share a slice's readings by their time in it.
QList<Activity> PodCollector::activityOf(const PodUse &use, const QList<Period> &namesakes) const
{
    QList<Activity> activity;
    for (const Activity &slice : m_deviceSeconds.value({use.team, use.pod})) {
        const Period own = use.period.within(slice.period);
        if (own.isEmpty())
            continue;
        qint64 allSeconds = 0;
        for (const Period &period : namesakes)
            allSeconds += period.from == 0 ? 0 : period.within(slice.period).seconds();
        const double share = static_cast<double>(own.seconds()) / static_cast<double>(allSeconds) / use.gpus;
        activity.append({own, share * slice.busy, share * slice.idle});
    }
    return activity;
}

} // namespace gpuperch::prometheus
