#include "models/usage/podmerger.h"

#include "models/usage/periods.h"

namespace gpuperch {
namespace {

// The scheduler and the node each give a pod a start, which may differ by this much.
constexpr qint64 startTolerance = 2;
// A sample has the node's time alone, so it may begin earlier by as much as that node's clock is behind.
constexpr qint64 sampleTolerance = 60;

using JobsByName = QMultiHash<std::pair<QString, QString>, JobPtr>;

// Only these kinds make their pods through parts of their own. Any other job merely has a similar name.
bool couldBePart(const PodUse &use, const Job &job)
{
    static const QStringList kindsWithParts{u"Deployment"_s, u"JobSet"_s, u"TrainJob"_s,
                                            u"RayJob"_s,     u"MPIJob"_s, u"CronJob"_s};
    return kindsWithParts.contains(job.kind) && (job.finishedAt == 0 || use.period.from <= job.finishedAt)
           && (use.owner.isEmpty() || use.owner == job.owner);
}

// A Prometheus knows only the name of a pod's creator, which may be a part of the job and named after it.
JobPtr jobOfSample(const PodUse &use, const JobsByName &jobs)
{
    const QString creator = use.job.section(u'/', 1, 1);
    const auto isThisPod = [&use](const GpuInterval &interval) {
        return std::abs(interval.from - use.period.from) <= startTolerance;
    };
    for (QString name = creator; !name.isEmpty(); name.truncate(name.lastIndexOf(u'-'))) {
        for (const JobPtr &job : jobs.values({use.team, name})) {
            const bool fits =
                name == creator || couldBePart(use, *job) || std::ranges::any_of(job->past.intervals, isThisPod);
            if (fits && job->createdAt <= use.period.from)
                return job;
        }
    }
    return nullptr;
}

/// Returns what the intervals from a job's suspensions hold beyond its pods that are known by name.
std::vector<PodDay> beyondNamedPods(const std::vector<PodDay> &rows, const Period &day)
{
    std::map<qint64, double> changes;
    for (const PodDay &row : rows) {
        const double gpus = row.pod < 0 ? row.gpus : -row.gpus;
        changes[std::max(row.startedAt, day.from)] += gpus;
        changes[row.endedAt] -= gpus;
    }
    const PodDay &interval = rows.front();
    const PodDay &first = *std::ranges::max_element(rows, {}, &PodDay::waited);
    std::vector<PodDay> beyond;
    forEachLevel(changes, [&](const Period &period, double gpus) {
        beyond.push_back({.pod = interval.pod,
                          .job = interval.job,
                          .startedAt = period.from,
                          .endedAt = period.to,
                          .gpus = gpus,
                          .waited = period.from == first.startedAt ? first.waited : -1,
                          .account = interval.account});
    });
    return beyond;
}

} // namespace

PodMerger::PodMerger(const UsageEvidence &evidence, Ledger &ledger)
    : m_ledger(ledger), m_sources(ledger.sourcesOf(evidence.cluster))
{
    for (const qint64 source : m_sources)
        m_observations += ledger.observations(source, evidence.period);
    for (const Period &period : evidence.history.observed)
        m_observations.append({{}, period});

    JobsByName jobs;
    for (const JobPtr &job : evidence.jobs) {
        jobs.insert({job->team(), job->name}, job);
        if (!job->past.intervals.isEmpty())
            m_jobsWithRecord.insert(lastingHashOf(job->id));
        for (PodUse use : podUsesOf(*job)) {
            use.period.to = use.period.to == 0 ? evidence.now : use.period.to;
            addUse(use, evidence, false);
        }
    }
    for (PodUse use : evidence.history.pods) {
        if (const JobPtr job = jobOfSample(use, jobs)) {
            use.job = job->id;
            use.owner = job->owner;
        } else {
            m_jobsOnlySampled.insert(lastingHashOf(use.job));
        }
        addUse(use, evidence, true);
    }
}

void PodMerger::addUse(const PodUse &use, const UsageEvidence &evidence, bool isSampled)
{
    const qint64 account =
        numberOf({use.team, use.owner, use.model.isEmpty() ? evidence.models.value(use.node) : use.model});
    forEachDayOf(use, evidence.period, [&](qint64 day, PodDay part) {
        part.account = account;
        part.isSampled = isSampled;
        m_unstored[day].push_back(part);
    });
}

qint64 PodMerger::numberOf(const UsageAccount &account)
{
    const auto [found, isNew] = m_numbers.try_emplace({account.team, account.owner, account.model}, m_accounts.size());
    if (isNew)
        m_accounts.append(account);
    return found->second;
}

const std::vector<PodDay> &PodMerger::podsOn(qint64 day)
{
    readLedger(day);
    std::ranges::copy(m_unstored.take(day), std::back_inserter(m_pods));
    joinSamePods(periodOfDay(day));
    matchSamplesToSuspensions();
    for (PodDay &pod : m_pods) {
        if (const auto known = pod.isSampled ? m_jobsBySample.constFind(pod.job) : m_jobsBySample.cend();
            known != m_jobsBySample.cend()) {
            pod.job = known->job;
            pod.account = completed(pod.account, known->account);
        }
    }
    trimSuspensions(periodOfDay(day));
    return m_pods;
}

void PodMerger::readLedger(qint64 day)
{
    m_pods.clear();
    for (const qint64 source : m_sources)
        m_ledger.readDay(source, day, m_pods);
    std::erase_if(m_pods, [this](const PodDay &pod) { return pod.pod < 0 && m_jobsWithRecord.contains(pod.job); });
    for (PodDay &pod : m_pods) {
        // Another program may add an account while this one reads.
        auto number = m_numbersInLedger.constFind(pod.account);
        if (number == m_numbersInLedger.cend())
            number = m_numbersInLedger.insert(pod.account, numberOf(m_ledger.account(pod.account)));
        pod.account = *number;
    }
}

// Two pods of one name cannot exist at once, so where their times overlap, they are one or the earlier has gone.
void PodMerger::joinSamePods(const Period &day)
{
    const auto isBefore = [](const PodDay &one, const PodDay &other) {
        return one.pod != other.pod ? one.pod < other.pod : one.startedAt < other.startedAt;
    };
    if (!std::ranges::is_sorted(m_pods, isBefore))
        std::ranges::sort(m_pods, isBefore);
    size_t count = 0;
    for (const PodDay &pod : m_pods) {
        PodDay *last = count > 0 && pod.pod == m_pods[count - 1].pod ? &m_pods[count - 1] : nullptr;
        const bool isItsSample =
            last && last->isSampled && !pod.isSampled && last->endedAt > pod.startedAt + sampleTolerance;
        if (isItsSample || (last && pod.startedAt - last->startedAt <= (pod.pod > 0 ? startTolerance : 0))) {
            join(*last, pod);
            continue;
        }
        if (last && pod.pod > 0)
            last->endedAt = std::min(last->endedAt, pod.startedAt);
        m_pods[count++] = pod;
    }
    m_pods.resize(count);
    std::erase_if(m_pods, [&day](const PodDay &pod) { return pod.endedAt <= std::max(pod.startedAt, day.from); });
}

void PodMerger::join(PodDay &pod, const PodDay &same)
{
    const PodDay known = pod.isSampled ? same : pod;
    const PodDay other = pod.isSampled ? pod : same;
    pod = known;
    pod.account = completed(known.account, other.account);
    pod.endedAt = std::max(known.endedAt, other.endedAt);
    pod.gpus = std::max(known.gpus, other.gpus);
    pod.waited = known.waited >= 0 ? known.waited : other.waited;
    if (other.busy + other.idle > known.busy + known.idle) {
        pod.busy = other.busy;
        pod.idle = other.idle;
    }
    // What is known of one pod on one day then holds for the samples of its job's other pods, and of later days.
    if (other.isSampled && !known.isSampled)
        m_jobsBySample.insert(other.job, {pod.job, pod.account});
}

// Of a job that was suspended before any recorder saw it, and then deleted, the ledger has only the intervals. Nothing
// but their times ties them to the samples of its pods.
void PodMerger::matchSamplesToSuspensions()
{
    if (m_jobsOnlySampled.isEmpty() || m_pods.empty() || m_pods.front().pod > 0)
        return;
    QSet<qint64> matchedJobs;
    std::multimap<qint64, const PodDay *> samplesByStart;
    for (const PodDay &pod : m_pods) {
        if (const auto known = m_jobsBySample.constFind(pod.job); known != m_jobsBySample.cend())
            matchedJobs.insert(known->job);
        else if (pod.isSampled && m_jobsOnlySampled.contains(pod.job))
            samplesByStart.emplace(pod.startedAt, &pod);
        else if (pod.pod > 0)
            matchedJobs.insert(pod.job);
    }
    for (const PodDay &interval : m_pods) {
        if (interval.pod > 0 || matchedJobs.contains(interval.job))
            continue;
        const auto last = samplesByStart.upper_bound(interval.startedAt + startTolerance);
        const auto same =
            std::find_if(samplesByStart.lower_bound(interval.startedAt - sampleTolerance), last, [&](const auto &each) {
                const PodDay &sample = *each.second;
                return sample.gpus == interval.gpus
                       && std::abs(sample.endedAt - interval.endedAt) <= 2 * sampleTolerance
                       && accountAt(sample.account).team == accountAt(interval.account).team
                       && !m_jobsBySample.contains(sample.job);
            });
        if (same != last) {
            m_jobsBySample.insert(same->second->job, {interval.job, interval.account});
            matchedJobs.insert(interval.job);
        }
    }
}

void PodMerger::trimSuspensions(const Period &day)
{
    // The intervals sort first, since their keys are negative.
    if (m_pods.empty() || m_pods.front().pod > 0)
        return;
    QHash<qint64, std::vector<PodDay>> byJob;
    for (const PodDay &pod : m_pods) {
        if (pod.pod < 0 || byJob.contains(pod.job))
            byJob[pod.job].push_back(pod);
    }
    std::erase_if(m_pods, [](const PodDay &pod) { return pod.pod < 0; });
    for (const std::vector<PodDay> &rows : std::as_const(byJob)) {
        for (PodDay beyond : beyondNamedPods(rows, day)) {
            // The last seconds of a pod that is known by name belong to the same model.
            const auto pod = std::ranges::find_if(
                rows, [&](const PodDay &row) { return row.pod > 0 && row.endedAt == beyond.startedAt; });
            beyond.account = pod == rows.end() ? beyond.account : completed(beyond.account, pod->account);
            m_pods.push_back(beyond);
        }
    }
}

/// Returns `account` with what it lacks taken from `other`.
qint64 PodMerger::completed(qint64 account, qint64 other)
{
    if (account == other)
        return account;
    UsageAccount whole = m_accounts.at(account);
    whole.owner = whole.owner.isEmpty() ? m_accounts.at(other).owner : whole.owner;
    whole.model = whole.model.isEmpty() ? m_accounts.at(other).model : whole.model;
    return numberOf(whole);
}

} // namespace gpuperch
