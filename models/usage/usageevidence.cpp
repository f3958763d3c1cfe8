#include "models/usage/usageevidence.h"

#include "base/steps.h"
#include "models/domain/cluster.h"

namespace gpuperch {
namespace {

class UsageGathering final : public Steps
{
public:
    UsageGathering(Cluster &cluster, UsageEvidence asked, QObject *owner)
        : Steps(owner), m_cluster(cluster), m_evidence(std::move(asked))
    {
        if (!cluster.namespaces())
            m_evidence.team.clear();
        add([this](const Callback<void> &next) { identify(next); });
        add([this](const Callback<void> &next) { readSiteDefaults(next); });
        if (cluster.usageHistory())
            add([this](const Callback<void> &next) { readModels(next); });
    }

    [[nodiscard]] const UsageEvidence &evidence() const { return m_evidence; }

private:
    void identify(const Callback<void> &next)
    {
        identifyCluster(m_cluster, this, [this, next](const Result<ClusterIdentity> &identity) {
            next(identity.map([this](const ClusterIdentity &found) { m_evidence.cluster = found; }));
        });
    }

    void readSiteDefaults(const Callback<void> &next)
    {
        m_cluster.fetchSiteDefaults(m_evidence.team, this, [this, next](const Result<SiteDefaults> &site) {
            next(site.map([this](const SiteDefaults &found) {
                if (const Result<GpuPrices> prices = GpuPrices::parse(found.gpuPrices))
                    m_evidence.prices = *prices;
                else
                    m_evidence.faults.append(prices.error());
                if (!found.prometheus.isEmpty() && m_cluster.usageHistory())
                    add([this, address = found.prometheus](const Callback<void> &then) { readHistory(address, then); });
            }));
        });
    }

    void readModels(const Callback<void> &next)
    {
        auto *watch = new QObject(this);
        m_cluster.usageHistory()->watchModels(watch, [=, this, isDone = false](const NodeModels &models) mutable {
            if (models.status.state == FeedStatus::Loading || std::exchange(isDone, true))
                return;
            watch->deleteLater();
            m_evidence.models = models.byNode;
            next({});
        });
    }

    void readHistory(const QString &address, const Callback<void> &next)
    {
        m_cluster.usageHistory()->fetchHistory(
            address, m_evidence.period, this, [this, address, next](const Result<PodHistory> &history) {
                const QString name = oneLine(address, 200);
                if (history) {
                    m_evidence.history = *history;
                    m_evidence.notes.append(Tr::tr("The history comes from the Prometheus at %1.").arg(name));
                } else {
                    Error error = history.error();
                    error.message = Tr::tr("The Prometheus at %1 gave no history. %2").arg(name, error.message);
                    // Most users may not reach it, and many sites name one that has only DCGM's metrics.
                    if (error.kind == Error::Forbidden || error.kind == Error::Incompatible)
                        m_evidence.notes.append(error.message);
                    else
                        m_evidence.faults.append(error);
                }
                next({});
            });
    }

    Cluster &m_cluster;
    UsageEvidence m_evidence;
};

} // namespace

void gatherUsage(Cluster &cluster, UsageEvidence asked, QObject *owner, const Callback<UsageEvidence> &done)
{
    auto *gathering = new UsageGathering(cluster, std::move(asked), owner);
    gathering->run([gathering, done](const Result<void> &outcome) {
        gathering->deleteLater();
        done(outcome.map([gathering] { return gathering->evidence(); }));
    });
}

} // namespace gpuperch
