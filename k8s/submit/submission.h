#pragma once

#include "k8s/submit/preflight.h"
#include "models/cluster.h"

#include <QDeadlineTimer>

namespace gpuperch::k8s {

/// Creates a plan's objects one by one once Preflight has cleared them, and only then lets its jobs start. After a
/// failure it removes what it created, and nothing else. It deletes itself when it has reported.
class Submission : public QObject
{
public:
    Submission(ApiClient &client, Manifests manifests, Submitter::Mode mode, QObject *owner, Callback<Receipt> done);

    void cancel();

private:
    void createAll();
    void releaseAll();
    [[nodiscard]] bool isHeld(const QJsonObject &object) const;
    void removeUnfinished(const Callback<void> &done);
    void addCreation(QJsonObject object);
    void create(const QJsonObject &object, QDeadlineTimer deadline, const Callback<void> &done);
    void lookForCreated(const QJsonObject &object, const Error &cause, QDeadlineTimer deadline,
                        const Callback<void> &done);
    void noteCreated(QJsonObject planned, const QJsonObject &object);
    void release(const QJsonObject &job, QDeadlineTimer deadline, const Callback<void> &done);
    void rollBack(const Error &cause);
    void removeCreated(const Error &cause);
    void finish(Result<Receipt> result);

    ApiClient &m_client;
    const Manifests m_manifests;
    Callback<Receipt> m_done;
    const QString m_mark; ///< On each object, to tell it from a namesake when a reply was lost.
    Preflight m_preflight;
    Clearance m_clearance;
    Steps m_steps;
    QList<QJsonObject> m_created;
    QList<QJsonObject> m_held; ///< As planned, with the leading job first.
    Receipt m_receipt;
};

} // namespace gpuperch::k8s
