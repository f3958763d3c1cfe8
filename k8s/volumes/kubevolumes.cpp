#include "k8s/volumes/kubevolumes.h"

#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/pods/podwait.h"
#include "k8s/submit/facts.h"
#include "k8s/submit/podvolumes.h"
#include "k8s/submit/refusal.h"
#include "k8s/submit/submission.h"
#include "k8s/volumes/fileshelper.h"
#include "k8s/volumes/podfiles.h"

namespace gpuperch::k8s {

void KubeVolumes::create(const QString &nameSpace, const Volume &claim, QObject *owner, Callback<void> done)
{
    const QJsonObject manifest = claimManifest(nameSpace, claim.source, claim);
    m_client.post(resource::claims.path(nameSpace), manifest, owner, [=](const Result<Reply> &reply) {
        done(reply ? Result<void>() : failure(explainRefusal(manifest, reply.error())));
    });
}

void KubeVolumes::remove(const Claim &claim, QObject *owner, Callback<void> done)
{
    m_client.remove(resource::claims.path(claim.nameSpace, claim.name), claim.id, owner, outcomeTo(std::move(done)));
}

void KubeVolumes::openFiles(const FilePlace &place, QObject *owner, WaitHandler onWait, Callback<FileSession *> done)
{
    const auto takePod = [=, this](const Result<PodContainer> &pod) {
        if (!pod)
            done(failure(pod.error()));
        else if (place.kind == FilePlace::Job)
            done(new PodFiles(m_client, *pod, {}, owner));
        else
            holdHelper(*pod, owner, done);
    };
    if (place.kind == FilePlace::Job) {
        waitForPod(m_client, {place.nameSpace, place.name}, owner, onWait, takePod);
        return;
    }
    startHelper(place, owner, [=, this](const Result<Receipt> &helper) {
        if (helper)
            waitForPod(m_client, helper->job, owner, onWait, takePod);
        else
            done(failure(helper.error()));
    });
}

void KubeVolumes::attach(const JobRef &job, QObject *owner, WaitHandler onWait, Callback<RemoteProcess *> done)
{
    execute(job, {.input = Execution::Input::Terminal}, owner, onWait, done);
}

void KubeVolumes::execute(const JobRef &job, const Execution &execution, QObject *owner, WaitHandler onWait,
                          Callback<RemoteProcess *> done)
{
    const auto start = [=, this](const Result<PodContainer> &pod) {
        done(pod.map([&](const PodContainer &place) -> RemoteProcess * {
            return new PodProcess(m_client, place, execution.command, execution.input, owner);
        }));
    };
    waitForPod(m_client, job, owner, onWait, start, execution.replica, execution.container);
}

void KubeVolumes::startHelper(const FilePlace &claim, QObject *owner, const Callback<Receipt> &done)
{
    gatherFacts(m_client, claim.nameSpace, owner, [=, this](const Result<ClusterFacts> &facts) {
        if (!facts) {
            done(failure(facts.error()));
            return;
        }
        QStringList lists{resource::pods.path(claim.nameSpace)};
        if (const ClaimFacts *known = facts->claim(claim.name); known && !known->isBound)
            lists.append(resource::nodes.path());
        m_client.getAll(lists, owner, [=, this](const QList<Result<Reply>> &replies) {
            const auto itemsOf = [&replies](qsizetype index) {
                return objectsAt(objectIn(replies.value(index)), "items");
            };
            if (const Result<QJsonObject> job = filesHelper(claim, *facts, itemsOf(0), itemsOf(1)))
                new Submission(m_client, {{*job}}, Submitter::Mode::Create, owner, done);
            else
                done(failure(job.error()));
        });
    });
}

void KubeVolumes::holdHelper(const PodContainer &helper, QObject *owner, const Callback<FileSession *> &done)
{
    auto *session = new PodFiles(m_client, helper, helperRoot, owner);
    auto *lifeline = new PodProcess(m_client, helper, {}, PodProcess::Input::Stream, session);
    const QMetaObject::Connection refusal =
        QObject::connect(lifeline, &RemoteProcess::finished, session, [=](const Result<int> &status) {
            session->deleteLater();
            done(failure(status
                             ? Error{Error::Refused, Tr::tr("The pod that reads the claim ended too soon. Try again.")}
                             : status.error()));
        });
    QObject::connect(lifeline, &RemoteProcess::started, session, [=] {
        QObject::disconnect(refusal);
        lifeline->write("\n");
        done(session);
    });
}

} // namespace gpuperch::k8s
