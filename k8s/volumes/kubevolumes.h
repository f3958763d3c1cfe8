#pragma once

#include "k8s/volumes/transfer.h"
#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class Cache;
class ApiClient;

/// Creates and deletes claims, and opens files and processes in pods. `client` and `cache` must outlive it.
class KubeVolumes final : public ClaimControl, public PodAccess
{
public:
    KubeVolumes(ApiClient &client, Cache &cache) : m_client(client), m_cache(cache) {}

    void create(const QString &nameSpace, const Volume &claim, QObject *owner, Callback<void> done) override;
    void remove(const Claim &claim, QObject *owner, Callback<void> done) override;
    void openFiles(const FilePlace &place, QObject *owner, WaitHandler onWait, Callback<FileSession *> done) override;
    void attach(const JobRef &job, QObject *owner, WaitHandler onWait, Callback<RemoteProcess *> done) override;
    void execute(const JobRef &job, const Execution &execution, QObject *owner, WaitHandler onWait,
                 Callback<RemoteProcess *> done) override;

private:
    struct Helper
    {
        JobRef job;
        bool isClaimUnused = false;
    };

    /// Starts a helper pod that mounts the claim. The pod lasts as long as `owner`.
    void openClaim(const FilePlace &claim, QObject *owner, const WaitHandler &onWait, const Callback<FileHost> &done);
    void startHelper(const FilePlace &claim, QObject *owner, const Callback<Helper> &done);
    void holdHelper(const FileHost &helper, QObject *owner, const Callback<FileHost> &done);

    ApiClient &m_client;
    Cache &m_cache;
};

} // namespace gpuperch::k8s
