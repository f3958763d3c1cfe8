#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/cache/store.h"
#include "k8s/forward/tunnelforward.h"
#include "k8s/rows/destination.h"
#include "k8s/rows/jobwatch.h"

#include <QDeadlineTimer>

namespace gpuperch::k8s {

/// Forwards to whichever pod serves a job, or its TensorBoard.
class JobForward final : public TunnelForward
{
public:
    struct Goal
    {
        JobRef job;
        std::optional<quint16> remotePort; ///< If unset, the forward goes to the job's TensorBoard.
        bool mayWrite = false;
    };

    JobForward(ApiClient &client, Cache &cache, Goal goal);

private:
    [[nodiscard]] Destination decide() override;
    [[nodiscard]] std::optional<Destination> addViewer(JobSnapshot &now);
    void noteWhetherAwake(JobSnapshot &now);
    void repair(const JobSnapshot &now, const Destination &destination);

    const Goal m_goal;
    JobWatch m_watch;
    // These three stores are started when a viewer is first needed.
    QList<const Store<ViewerRecord> *> m_viewerSources;
    const Store<PodRecord> *m_viewerPods = nullptr;
    const Store<PodRecord> *m_pendingPods = nullptr;
    std::vector<ViewerRecord> m_viewers;
    QDeadlineTimer m_replacementDue; ///< A viewer that has just gone may be about to be replaced.
    QTimer m_clock;
    QTimer m_repairPause;
    std::optional<Error> m_repairError;
    std::optional<Error> m_farewell; ///< Why this forward has stopped its own viewer.
    bool m_isRepairing = false;
    QString m_jobSeenAwake; ///< The uid of the last job whose TensorBoard was seen not to be stopped.
};

} // namespace gpuperch::k8s
