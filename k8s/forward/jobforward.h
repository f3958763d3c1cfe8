#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/api/mirror.h"
#include "k8s/forward/destination.h"
#include "k8s/forward/jobwatch.h"
#include "k8s/forward/tunnelforward.h"

#include <QDeadlineTimer>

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
    void noteWhetherAwake(Surroundings &now);
    void repair(const Surroundings &now, const Destination &destination);

    const Goal m_goal;
    JobWatch m_watch;
    QList<const Mirror<ViewerRecord> *> m_viewerSources; ///< With the next two, started when a viewer is first needed.
    const Mirror<PodRecord> *m_viewerPods = nullptr;
    const Mirror<PodRecord> *m_pendingPods = nullptr;
    std::vector<ViewerRecord> m_viewers;
    QDeadlineTimer m_replacementDue; ///< A viewer that has just gone may be about to be replaced.
    QTimer m_clock;
    QTimer m_repairPause;
    std::optional<Error> m_repairError;
    std::optional<Error> m_farewell; ///< Why this forward has stopped its own viewer.
    bool m_isRepairing = false;
    QString m_jobSeenAwake; ///< The uid of the last job whose TensorBoard was.
};

} // namespace gpuperch::k8s
