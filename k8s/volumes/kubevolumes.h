#pragma once

#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class Cache;
class ApiClient;

/// Creates and deletes claims, and opens processes in pods. `client` and `cache` must outlive it.
class KubeVolumes final : public ClaimControl, public PodAccess
{
public:
    KubeVolumes(ApiClient &client, Cache &cache) : m_client(client), m_cache(cache) {}

    void create(const QString &nameSpace, const Volume &claim, QObject *owner, Callback<void> done) override;
    void remove(const Claim &claim, QObject *owner, Callback<void> done) override;
    void attach(const JobRef &job, QObject *owner, WaitHandler onWait, Callback<RemoteProcess *> done) override;
    void execute(const JobRef &job, const Execution &execution, QObject *owner, WaitHandler onWait,
                 Callback<RemoteProcess *> done) override;

private:
    ApiClient &m_client;
    Cache &m_cache;
};

} // namespace gpuperch::k8s
