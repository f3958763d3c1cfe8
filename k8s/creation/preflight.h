#pragma once

#include "base/json.h"
#include "base/steps.h"
#include "k8s/api/apiclient.h"
#include "k8s/creation/objectpaths.h"
#include "k8s/manifests/manifests.h"

namespace gpuperch::k8s {

struct Reply;

/// What dry runs tell about a plan, before anything is created.
struct PreflightResult
{
    ObjectPaths paths;
    bool holdsJobs = false; ///< The jobs are to be created held; see hold.h.
    /// The held job that an earlier attempt at the same request left. It is to be replaced.
    Json unfinished = Json::object();
    QList<Json> reused;                 ///< Planned objects that exist, and are kept as they are.
    QList<Json> leftOvers;              ///< Those of them that an earlier attempt made, other than held jobs.
    QHash<QString, Json> admitted;      ///< Jobs as the server would store them, by path.
    Json borrowedData = Json::object(); ///< The values of Manifests::borrowed, as a Secret's `data`.
    QStringList warnings;
    QStringList notes;
};

/// Dry-runs a plan's objects and their pods, and changes nothing. A Submission owns it, on the main thread. `client`
/// and `manifests` must outlive it.
class Preflight : public QObject
{
public:
    Preflight(ApiClient &client, const Manifests &manifests) : m_client(client), m_manifests(manifests) {}

    void run(const Callback<PreflightResult> &done);
    void cancel(const Error &reason) { m_steps.cancel(reason); }

private:
    void check(const Json &object, int attemptsLeft, const Callback<void> &done);
    void checkLead(const Json &lead, const Callback<void> &done);
    void awaitOtherClient(const Json &lead, const Error &clash, int attemptsLeft, const Callback<void> &done);
    void checkHolding(const Json &lead, const Callback<void> &done);
    void reuse(const Json &object, const Error &refusal, const Callback<void> &done);
    void dryRun(const Json &object, const Callback<Reply> &done);

    ApiClient &m_client;
    const Manifests &m_manifests;
    Steps m_steps;
    PreflightResult m_found;
};

} // namespace gpuperch::k8s
