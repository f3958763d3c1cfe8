#include "k8s/volumes/kubevolumes.h"

#include "base/json.h"
#include "k8s/api/resource.h"
#include "k8s/creation/factgathering.h"
#include "k8s/creation/refusal.h"
#include "k8s/creation/submission.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/podvolumes.h"
#include "k8s/objects/metadata.h"
#include "k8s/streams/podwait.h"
#include "k8s/volumes/claimremoval.h"
#include "k8s/volumes/fileshelper.h"
#include "k8s/volumes/podfiles.h"

namespace gpuperch::k8s {

void KubeVolumes::create(const QString &nameSpace, const Volume &claim, QObject *owner, Callback<void> done)
{
    const Json manifest = claimManifest(nameSpace, claim.source, claim);
    m_client.post(resource::claims.path(nameSpace), manifest, owner, [=](const Result<Reply> &reply) {
        done(reply ? Result<void>() : failure(explainRefusal(manifest, reply.error())));
    });
}

void KubeVolumes::remove(const Claim &claim, QObject *owner, Callback<void> done)
{
    removeClaim(m_client, claim, owner, done);
}

void KubeVolumes::openFiles(const FilePlace &place, QObject *owner, WaitHandler onWait, Callback<FileSession *> done)
{
    if (place.kind == FilePlace::Job) {
        waitForPod(m_cache, {place.nameSpace, place.name}, owner, onWait, [=, this](const Result<PodContainer> &pod) {
            done(pod.map(
                [&](const PodContainer &found) -> FileSession * { return new PodFiles(m_client, {found}, owner); }));
        });
        return;
    }
    const auto reopen = [=, this](QObject *session, const Callback<PodContainer> &reopened) {
        openClaim(
            place, session, [](const QString &) {},
            [reopened](const Result<FileHost> &host) {
                reopened(host.map([](const FileHost &opened) { return opened.place; }));
            });
    };
    openClaim(place, owner, onWait, [=, this](const Result<FileHost> &host) {
        done(host.map(
            [&](const FileHost &opened) -> FileSession * { return new PodFiles(m_client, opened, owner, reopen); }));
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
    waitForPod(m_cache, job, owner, onWait, start, execution.replica, execution.container);
}

void KubeVolumes::openClaim(const FilePlace &claim, QObject *owner, const WaitHandler &onWait,
                            const Callback<FileHost> &done)
{
    startHelper(claim, owner, [=, this](const Result<Helper> &helper) {
        if (!helper) {
            done(failure(helper.error()));
            return;
        }
        waitForPod(m_cache, helper->job, owner, onWait, [=, this](const Result<PodContainer> &pod) {
            if (pod)
                holdHelper({*pod, helperRoot.latin1(), helper->isClaimUnused}, owner, done);
            else
                done(failure(pod.error()));
        });
    });
}

void KubeVolumes::startHelper(const FilePlace &claim, QObject *owner, const Callback<Helper> &done)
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
            const auto report = [done, isUnused = replies.first() && !hasJobOn(claim.name, itemsOf(0))](
                                    const Result<SubmitResult> &receipt) {
                done(receipt.map([isUnused](const SubmitResult &made) { return Helper{made.job, isUnused}; }));
            };
            if (const Result<Json> job = filesHelper(claim, *facts, itemsOf(0), itemsOf(1)))
                new Submission(m_client, {{*job}}, Submitter::Mode::Create, owner, report);
            else
                done(failure(job.error()));
        });
    });
}

void KubeVolumes::holdHelper(const FileHost &helper, QObject *owner, const Callback<FileHost> &done)
{
    auto *lifeline = new PodProcess(m_client, helper.place, {}, PodProcess::Input::Stream, owner);
    const QMetaObject::Connection refusal =
        QObject::connect(lifeline, &RemoteProcess::finished, lifeline, [=](const Result<int> &status) {
            lifeline->deleteLater();
            done(failure(status
                             ? Error{Error::Refused, Tr::tr("The pod that reads the claim ended too soon. Try again.")}
                             : status.error()));
        });
    QObject::connect(lifeline, &RemoteProcess::started, lifeline, [=] {
        QObject::disconnect(refusal);
        lifeline->write("\n");
        done(helper);
    });
}

} // namespace gpuperch::k8s
