#include "models/usage/usagesums.h"

#include "models/usage/periods.h"
#include "models/usage/podmerger.h"
#include "models/usage/usagetext.h"

namespace gpuperch {
namespace {

constexpr qint64 noWait = std::numeric_limits<qint64>::max();

} // namespace

UsageSums::UsageSums(const UsageEvidence &evidence, const PodMerger &pods, QList<UsageKey> keys)
    : m_evidence(evidence), m_pods(pods), m_keys(std::move(keys)), m_isByDay(m_keys.contains(UsageKey::Day))
{
    for (QDate day = dateAt(evidence.period.from); m_dayEnds.empty() || m_dayEnds.back() < evidence.period.to;
         day = day.addDays(1)) {
        m_dayEnds.push_back(periodOfDays(day, day).to);
        m_days.push_back({{.day = day}});
    }
}

void UsageSums::add(const PodDay &pod, const Period &held, Certainty certainty)
{
    Charge &charge = chargeOf(pod.account);
    Period rest = held.within(m_evidence.period);
    if (!charge.isReported || rest.isEmpty())
        return;
    const double readSeconds = std::max(pod.busy + pod.idle, static_cast<double>(held.seconds()));
    for (qsizetype day = std::ranges::upper_bound(m_dayEnds, rest.from) - m_dayEnds.begin(); !rest.isEmpty(); ++day) {
        const Period part{rest.from, std::min(rest.to, m_dayEnds[day])};
        rest.from = part.to;
        const double hours = pod.gpus * static_cast<double>(part.seconds()) / 3600;
        const qint64 waited = pod.waited >= 0 && part.from == pod.startedAt ? pod.waited : noWait;
        for (Sum *sum : {&sumOf(charge, day), &m_days[day], &m_total}) {
            UsageLine &line = sum->line;
            if (sum != &m_days[day])
                sum->jobsAndWaits.emplace_back(pod.job, waited);
            if (certainty == Certainty::AtMost) {
                line.unknownHoursAtMost += hours;
                sum->unknownJobs.insert(pod.job);
                continue;
            }
            line.gpuHours += hours;
            line.estimatedHours += certainty == Certainty::Estimated ? hours : 0;
            line.busyHours += hours * pod.busy / readSeconds;
            line.idleHours += hours * pod.idle / readSeconds;
            line.pricedHours += charge.price ? hours : 0;
            line.cost += hours * charge.price.value_or(0);
        }
    }
}

UsageSums::Charge &UsageSums::chargeOf(qint64 account)
{
    while (std::ssize(m_charges) <= account) {
        const auto &[team, owner, model] = m_pods.accountAt(std::ssize(m_charges));
        const auto ifGroupedBy = [this](UsageKey key, const QString &value) {
            return m_keys.contains(key) ? value : QString();
        };
        m_charges.push_back({m_evidence.team.isEmpty() || team == m_evidence.team,
                             m_evidence.prices.priceOf(model),
                             {ifGroupedBy(UsageKey::Team, team), ifGroupedBy(UsageKey::Owner, owner),
                              ifGroupedBy(UsageKey::Model, model)}});
    }
    return m_charges[account];
}

UsageSums::Sum &UsageSums::sumOf(Charge &charge, qsizetype day)
{
    Sum *&sum = charge.sums[m_isByDay ? day : 0];
    if (!sum) {
        UsageLine group = charge.group;
        group.day = m_isByDay ? m_days[day].line.day : QDate();
        sum = &m_groups.try_emplace(keyValuesOf(group, m_keys), Sum{group}).first->second;
    }
    return *sum;
}

const QList<Period> &UsageSums::gapsOf(const QString &team)
{
    const auto [found, isNew] = m_gaps.try_emplace(team);
    if (!isNew)
        return found->second;
    QList<Period> observed;
    for (const Observation &each : m_pods.observations()) {
        if (each.team.isEmpty() || each.team == team)
            observed.append(each.period);
    }
    // A recorder that is still running has seen more than it has written.
    if (const auto latest = std::ranges::max_element(observed, {}, &Period::to);
        latest != observed.end() && latest->to >= m_evidence.now - longestLedgerDelay)
        latest->to = m_evidence.now;
    found->second = gapsIn(m_evidence.period, observed);
    return found->second;
}

UsageLine UsageSums::finished(Sum &sum)
{
    // A job's shortest wait is that of its first pod.
    std::ranges::sort(sum.jobsAndWaits);
    std::vector<qint64> waits;
    UsageLine line = sum.line;
    for (qint64 last = 0; const auto &[job, waited] : sum.jobsAndWaits) {
        if (std::exchange(last, job) == job)
            continue;
        ++line.jobs;
        if (waited != noWait)
            waits.push_back(waited);
    }
    if (!waits.empty()) {
        const auto middle = waits.begin() + std::ssize(waits) / 2;
        std::ranges::nth_element(waits, middle);
        line.medianWait = waits.size() % 2 == 1 ? *middle : (*std::max_element(waits.begin(), middle) + *middle) / 2;
        line.longestWait = *std::max_element(middle, waits.end());
    }
    line.unknownJobs = static_cast<int>(sum.unknownJobs.size());
    const Period period = line.day.isValid() ? periodOfDays(line.day, line.day) : m_evidence.period;
    line.unobservedHours =
        static_cast<double>(secondsIn(gapsOf(line.team.isEmpty() ? m_evidence.team : line.team), period)) / 3600;
    return line;
}

void UsageSums::finish(UsageReport &report)
{
    for (auto &[key, sum] : m_groups)
        report.lines.append(finished(sum));
    for (Sum &day : m_days)
        report.days.append(finished(day));
    report.total = finished(m_total);
}

} // namespace gpuperch
