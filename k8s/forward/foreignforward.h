#pragma once

#include "k8s/api/apiclient.h"
#include "k8s/cache/store.h"
#include "k8s/forward/tunnelforward.h"
#include "k8s/rows/boardrecord.h"
#include "k8s/rows/destination.h"

namespace gpuperch::k8s {

/// Forwards to a TensorBoard in somebody else's Deployment or pod, and never changes it.
class ForeignForward final : public TunnelForward
{
public:
    ForeignForward(ApiClient &client, Cache &cache, JobRef board);

private:
    [[nodiscard]] Destination decide() override;

    const JobRef m_board;
    const Store<BoardRecord> *m_records;
    QHash<QString, const Store<PodRecord> *> m_podsByPath;
};

/// Returns whether the reference names a Deployment or a pod, rather than a Job.
[[nodiscard]] bool isForeignBoard(const JobRef &board);

} // namespace gpuperch::k8s
