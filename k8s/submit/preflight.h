#pragma once

#include "k8s/submit/manifests.h"
#include "k8s/submit/objectpaths.h"
#include "k8s/submit/steps.h"

namespace gpuperch::k8s {

struct Reply;

/// What dry runs tell about a plan, before anything is created.
struct Clearance
{
    ObjectPaths paths;
    bool holdsJobs = false; ///< See hold.h.
    /// The held job that an earlier attempt at the same request left. It is to be replaced.
    QJsonObject unfinished;
    QList<QJsonObject> reused;            ///< Planned objects that exist, and are kept as they are.
    QHash<QString, QJsonObject> admitted; ///< Jobs as the server would store them, by path.
    QJsonObject borrowedData;             ///< See Manifests::borrowed.
    QStringList warnings;
    QStringList notes;
};

/// Dry-runs a plan's objects and their pods. It changes nothing.
class Preflight : public QObject
{
public:
    Preflight(ApiClient &client, const Manifests &manifests) : m_client(client), m_manifests(manifests) {}

    void run(const Callback<Clearance> &done);
    void cancel() { m_steps.cancel(); }

private:
    void check(const QJsonObject &object, int attemptsLeft, const Callback<void> &done);
    void checkLead(const QJsonObject &lead, const Callback<void> &done);
    void awaitOtherClient(const QJsonObject &lead, const Error &clash, int attemptsLeft, const Callback<void> &done);
    void checkHolding(const QJsonObject &lead, const Callback<void> &done);
    void reuse(const QJsonObject &object, const Error &refusal, const Callback<void> &done);
    void dryRun(const QJsonObject &object, const Callback<Reply> &done);

    ApiClient &m_client;
    const Manifests &m_manifests;
    Steps m_steps;
    Clearance m_found;
};

} // namespace gpuperch::k8s
