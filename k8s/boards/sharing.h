#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/board.h"

// A shared viewer listens beyond its pod, and owns a Service and perhaps a route to that, all of one name.

namespace gpuperch::k8s {

class ApiClient;

/// Shares a job's viewer; `sharing` must come from Sharing::checked(). Passes the URL to `done`, or only its path while
/// the address is not known.
void shareViewer(ApiClient &client, const JobRef &job, const Sharing &sharing, QObject *owner,
                 const Callback<QString> &done);
void unshareViewer(ApiClient &client, const JobRef &job, QObject *owner, const Callback<void> &done);

/// A shared viewer's Service, for the address that its load balancer gets later.
struct BalancerRecord
{
    QString uid;
    JobRef job;
    QString origin; ///< As in a URL; empty until it is known.

    [[nodiscard]] static BalancerRecord decode(const JsonView &service);
    bool operator==(const BalancerRecord &) const = default;
};

} // namespace gpuperch::k8s
