#pragma once

#include "base/json.h"
#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class ApiClient;
struct JobRecord;

/// Creates, stops, restarts, removes and shares TensorBoards. `client` must outlive it.
class KubeBoards final : public BoardControl
{
public:
    explicit KubeBoards(ApiClient &client) : m_client(client) {}

    void create(const BoardSpec &spec, QObject *owner, Callback<JobRef> done) override;
    void stop(const JobRef &board, QObject *owner, Callback<void> done) override;
    void restart(const JobRef &board, QObject *owner, Callback<void> done) override;
    void remove(const JobRef &board, QObject *owner, Callback<void> done) override;
    void share(const JobRef &board, const Sharing &sharing, QObject *owner, Callback<QString> done) override;
    void unshare(const JobRef &board, QObject *owner, Callback<void> done) override;

private:
    /// The object that serves one of our boards: a viewer, or the Job of a board on demand.
    struct Server
    {
        QString path; ///< Empty for a viewer that does not exist.
        bool isViewer = true;
        bool isJob = true; ///< Otherwise it is a Deployment.
        bool isQueued = false;
    };

    void findServer(const JobRef &board, QObject *owner, const Callback<void> &refuse,
                    const std::function<void(const Server &)> &found);
    void findViewer(const JobRecord &job, QObject *owner, const Callback<void> &refuse,
                    const std::function<void(const Server &)> &found);
    void createOrReuse(const Json &job, QObject *owner, const Callback<JobRef> &done);
    void restartStandalone(const JobRef &board, QObject *owner, const Callback<void> &done);

    ApiClient &m_client;
};

} // namespace gpuperch::k8s
