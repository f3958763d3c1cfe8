#pragma once

#include "k8s/api/resource.h"
#include "k8s/submit/planner.h"
#include "models/cluster.h"

#include <QObject>

#include <deque>

namespace gpuperch::k8s {

class ApiClient;

/// Dry-runs a plan's objects and their pods, then creates them one by one. After a failure it removes what it
/// created, and nothing else. It deletes itself when it has reported.
class Submission : public QObject
{
public:
    Submission(ApiClient &client, Manifests manifests, Submitter::Mode mode, QObject *owner, Callback<Receipt> done);

    void cancel() { m_isCancelled = true; }

private:
    struct Created
    {
        QString path;
        QString description;
    };

    void advance();
    void check(const Resource &kind, const QJsonObject &object, int attemptsLeft = 0);
    void checkPodOf(const QJsonObject &workload);
    void create(const Resource &kind, const QJsonObject &object);
    void noteWarnings(const QStringList &warnings);
    void rollBack(const Error &cause);
    void finish(const Result<Receipt> &result);

    ApiClient &m_client;
    Manifests m_manifests;
    Callback<Receipt> m_done;
    const QString m_mark; ///< On each object, to tell it from a namesake when a reply was lost.
    std::deque<std::function<void()>> m_steps;
    QList<Created> m_created;
    Receipt m_receipt;
    bool m_isCancelled = false;
};

} // namespace gpuperch::k8s
