#pragma once

#include "models/usage/ledger.h"

#include <QRandomGenerator>

namespace gpuperch::test {

/// Makes up the pods of `teams` in `period`, each its own job, and writes them as a recorder would. There are fewer at
/// weekends, and none in `gap`. Returns their GPU-hours.
inline double writeSampleLedger(Ledger &ledger, const ClusterIdentity &cluster, const QStringList &teams,
                                const Period &period, int podCount, const Period &gap = {})
{
    const QStringList models{"A100 80 GB", "A100 80 GB", "H100 80 GB", "T4"};
    QRandomGenerator random(18);
    LedgerEntry entry{.cluster = cluster, .observations = {{{}, period}}};
    if (!gap.isEmpty())
        entry.observations = {{{}, {period.from, gap.from}}, {{}, {gap.to, period.to}}};
    double hours = 0;
    for (int number = 0; number < podCount;) {
        const qint64 from = period.from + random.bounded(period.seconds());
        const Period held = period.within({from, from + 60 + random.bounded(qint64(6) * 3600)});
        const bool isWeekend = (from / secondsPerDay + 3) % 7 >= 5;
        if (!held.within(gap).isEmpty() || (isWeekend && random.bounded(2) == 0))
            continue;
        const qsizetype team = std::min(random.bounded(teams.size()), random.bounded(teams.size()));
        const auto seconds = static_cast<double>(held.seconds());
        const double idle = seconds * random.bounded(0.2 + 0.15 * static_cast<double>(team % 4));
        const PodUse &use =
            entry.ended.emplace_back(PodUse{.team = teams[team],
                                            .pod = QString("pod-%1").arg(number),
                                            .job = QString("job-%1").arg(number),
                                            .owner = QString("user-%1").arg(team * 5 + random.bounded(5)),
                                            .model = models[random.bounded(models.size())],
                                            .period = held,
                                            .gpus = static_cast<double>(1 << random.bounded(3)),
                                            .waited = random.bounded(random.bounded(2, 3000)),
                                            .activity = {{held, 0.95 * seconds - idle, idle}}});
        hours += use.gpus * seconds / 3600;
        if (++number == podCount || entry.ended.size() == 100'000) {
            ledger.write(entry);
            entry.ended.clear();
        }
    }
    return hours;
}

} // namespace gpuperch::test
