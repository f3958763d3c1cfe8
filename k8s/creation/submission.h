#pragma once

#include "base/json.h"
#include "k8s/creation/preflight.h"
#include "models/domain/cluster.h"

#include <QDeadlineTimer>

namespace gpuperch::k8s {

/// Creates a plan's objects one by one once Preflight has cleared them, and only then lets its jobs start. After a
/// failure it removes what it created, and nothing else. If it has taken over parts of an earlier attempt, it leaves
/// the job incomplete, as it found it. It is a child of `owner` on the main thread, and deletes itself after calling
/// `done`. `client` must outlive it.
class Submission : public QObject
{
public:
    Submission(ApiClient &client, Manifests manifests, Submitter::Mode mode, QObject *owner,
               Callback<SubmitResult> done);

    void cancel();

private:
    void createAll();
    void releaseAll();
    [[nodiscard]] bool isHeld(const Json &object) const;
    void takeOverUnfinished(const Callback<void> &done);
    void removeUnfinished(const Callback<void> &done);
    void labelLeftOvers(const Json &request, const Callback<void> &done);
    void addCreation(Json object);
    void create(const Json &object, QDeadlineTimer deadline, const Callback<void> &done);
    void lookForCreated(const Json &object, const Error &cause, QDeadlineTimer deadline, const Callback<void> &done);
    void noteCreated(Json planned, const Json &object);
    void release(const Json &job, QDeadlineTimer deadline, const Callback<void> &done);
    void rollBack(const Error &cause);
    void removeCreated(const Json &created, QDeadlineTimer deadline, const Callback<void> &done);
    void finish(Result<SubmitResult> result);

    ApiClient &m_client;
    const Manifests m_manifests;
    Callback<SubmitResult> m_done;
    const QString m_mark; ///< Annotates each object, to tell it from another of that name if a reply is lost.
    Preflight m_preflight;
    PreflightResult m_checked;
    Steps m_steps;
    QList<Json> m_held; ///< The held jobs as planned, with the leading job first.
    SubmitResult m_receipt;
};

} // namespace gpuperch::k8s
