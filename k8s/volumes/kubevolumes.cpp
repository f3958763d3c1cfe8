#include "k8s/volumes/kubevolumes.h"

#include "base/json.h"
#include "k8s/api/resource.h"
#include "k8s/creation/refusal.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/podscript.h"
#include "k8s/manifests/podvolumes.h"
#include "k8s/objects/metadata.h"
#include "k8s/streams/podwait.h"
#include "k8s/volumes/claimremoval.h"

namespace gpuperch::k8s {

namespace {

// The container itself starts elsewhere, since the runtime would make the folder as root.
QStringList inRunFolder(const QStringList &command, const QString &runDir)
{
    if (runDir.isEmpty() || command.isEmpty())
        return command;
    QStringList words = podScript({"enter-run"_L1});
    return words << runDir << command;
}

} // namespace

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

void KubeVolumes::attach(const JobRef &job, QObject *owner, WaitHandler onWait, Callback<RemoteProcess *> done)
{
    execute(job, {.input = Execution::Input::Terminal}, owner, onWait, done);
}

void KubeVolumes::execute(const JobRef &job, const Execution &execution, QObject *owner, WaitHandler onWait,
                          Callback<RemoteProcess *> done)
{
    const auto start = [=, this](const Result<PodContainer> &pod) {
        done(pod.map([&](const PodContainer &place) -> RemoteProcess * {
            return new PodProcess(m_client, place, inRunFolder(execution.command, place.runDir), execution.input,
                                  owner);
        }));
    };
    waitForPod(m_cache, job, owner, onWait, start, execution.replica, execution.container);
}

} // namespace gpuperch::k8s
