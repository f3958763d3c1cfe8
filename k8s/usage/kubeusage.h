#pragma once

#include "models/domain/usagehistory.h"

#include <memory>

namespace gpuperch::k8s {

class Cache;
class Credentials;

/// `cache` must outlive it.
class KubeUsage final : public UsageHistory
{
public:
    KubeUsage(Cache &cache, std::shared_ptr<Credentials> credentials)
        : m_cache(cache), m_credentials(std::move(credentials))
    {
    }

    void identify(QObject *owner, Callback<ClusterIdentity> done) override;
    void watchModels(QObject *owner, std::function<void(const NodeModels &)> show) override;
    void fetchHistory(const QString &address, const Period &period, QObject *owner, Callback<PodHistory> done) override;

private:
    Cache &m_cache;
    const std::shared_ptr<Credentials> m_credentials;
};

} // namespace gpuperch::k8s
