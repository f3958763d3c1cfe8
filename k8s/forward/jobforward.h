#pragma once

#include "k8s/api/mirror.h"
#include "k8s/forward/destination.h"
#include "net/networkthread.h"

namespace gpuperch::k8s {

/// Keeps a Tunnel pointed at whichever pod serves a job, by watching the job and deciding anew at every change.
class JobForward final : public Forward
{
public:
    struct Goal
    {
        JobRef job;
        std::optional<quint16> remotePort; ///< Without one, it leads to the job's TensorBoard.
        bool mayWrite = false;
    };

    [[nodiscard]] static Result<Forward *> open(ApiClient &client, const Goal &goal, quint16 localPort, QObject *owner);
    ~JobForward() override;

    [[nodiscard]] quint16 localPort() const override { return m_localPort; }

private:
    JobForward(ApiClient &client, Goal goal, std::unique_ptr<Tunnel> tunnel, quint16 localPort, QObject *owner);

    template <typename Record>
    std::unique_ptr<Mirror<Record>> mirror(const QString &path);
    void reconsider();
    [[nodiscard]] Destination decide();
    [[nodiscard]] Surroundings surroundingsOf(const JobRecord &job) const;
    void repair(const Surroundings &now, const ViewerPlacement &placement);

    ApiClient &m_client;
    const Goal m_goal;
    net::Remote<Tunnel> m_tunnel;
    const quint16 m_localPort;
    QTimer m_soon;
    QTimer m_repairPause;
    std::unique_ptr<Mirror<JobRecord>> m_jobs;
    std::unique_ptr<Mirror<PodRecord>> m_jobPods;
    std::unique_ptr<Mirror<EventRecord>> m_warnings;
    std::unique_ptr<Mirror<EventRecord>> m_pulls;
    std::unique_ptr<Mirror<ViewerRecord>> m_viewers; ///< With the next, started when the job first needs a viewer.
    std::unique_ptr<Mirror<PodRecord>> m_viewerPods;
    std::optional<Error> m_repairError;
    bool m_isRepairing = false;
    bool m_sawJob = false;
    bool m_sawViewerAwake = false;
};

} // namespace gpuperch::k8s
