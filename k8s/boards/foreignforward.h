#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/api/mirror.h"
#include "k8s/boards/boardrecord.h"
#include "k8s/forward/destination.h"
#include "k8s/forward/tunnelforward.h"

namespace gpuperch::k8s {

/// Leads to a TensorBoard in somebody else's Deployment or pod, and never changes it.
class ForeignForward final : public TunnelForward
{
public:
    ForeignForward(ApiClient &client, JobRef board);

private:
    [[nodiscard]] Destination decide() override;

    const JobRef m_board;
    const Mirror<BoardRecord> *m_records;
    QHash<QString, const Mirror<PodRecord> *> m_podsByPath;
};

/// Whether the reference names a Deployment or a pod, rather than a Job.
[[nodiscard]] bool isForeignBoard(const JobRef &board);

} // namespace gpuperch::k8s
