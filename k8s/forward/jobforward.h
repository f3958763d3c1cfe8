#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/api/mirror.h"
#include "k8s/forward/destination.h"
#include "k8s/forward/jobwatch.h"
#include "k8s/forward/tunnelforward.h"

namespace gpuperch::k8s {

/// Leads to whichever pod serves a job, or its TensorBoard.
class JobForward final : public TunnelForward
{
public:
    struct Goal
    {
        JobRef job;
        std::optional<quint16> remotePort; ///< Without one, it leads to the job's TensorBoard.
        bool mayWrite = false;
    };

    JobForward(ApiClient &client, Goal goal);

private:
    [[nodiscard]] Destination decide() override;
    [[nodiscard]] std::optional<Destination> addViewer(Surroundings &now);
    void repair(const Surroundings &now, const Destination &destination);

    const Goal m_goal;
    JobWatch m_watch;
    const Mirror<ViewerRecord> *m_viewers = nullptr; ///< With the next, started when the job first needs a viewer.
    const Mirror<PodRecord> *m_viewerPods = nullptr;
    QTimer m_repairPause;
    std::optional<Error> m_repairError;
    bool m_isRepairing = false;
    QString m_jobSeenAwake; ///< The uid of the last job whose TensorBoard was.
};

} // namespace gpuperch::k8s
