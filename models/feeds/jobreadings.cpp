#include "models/feeds/jobreadings.h"

namespace gpuperch {

void JobReadings::follow(const QList<Wanted> &clusters, FilePlace::Purpose purpose)
{
    std::erase_if(m_feeds, [&clusters](const auto &known) {
        return std::ranges::none_of(clusters,
                                    [&known](const Wanted &each) { return each.cluster->context() == known.first; });
    });
    for (const Wanted &wanted : clusters) {
        const auto [place, isNew] = m_feeds.try_emplace(wanted.cluster->context());
        Feeds &feeds = place->second;
        if (isNew) {
            connect(&feeds.losses, &LossFeed::changed, this, &JobReadings::changed);
            connect(&feeds.bars, &ProgressFeed::changed, this, &JobReadings::changed);
        }
        feeds.bars.follow(wanted.cluster, wanted.bars);
        feeds.losses.follow(wanted.cluster, wanted.curves, purpose);
    }
}

const LossCurve *JobReadings::curveOf(const Job &job) const
{
    const auto found = m_feeds.find(job.context);
    return found == m_feeds.end() ? nullptr : found->second.losses.curveOf(job.id);
}

std::optional<StepProgress> JobReadings::progressOf(const Job &job) const
{
    const auto found = m_feeds.find(job.context);
    if (job.reported || found == m_feeds.end())
        return job.reported;
    const std::optional<StepProgress> byCurve = found->second.losses.progressOf(job.id);
    return byCurve ? byCurve : found->second.bars.progressOf(job.id);
}

QHash<QString, QHash<QString, double>> JobReadings::latestLosses() const
{
    QHash<QString, QHash<QString, double>> losses;
    for (const auto &[context, feeds] : m_feeds)
        losses.insert(context, feeds.losses.latestValues());
    return losses;
}

} // namespace gpuperch
