#include "k8s/submit/kubesubmitter.h"

#include "k8s/boards/makeway.h"
#include "k8s/copies/recall.h"
#include "k8s/submit/facts.h"
#include "k8s/submit/manifestimport.h"
#include "k8s/submit/planner.h"
#include "k8s/submit/submission.h"

#include <QPointer>

namespace gpuperch::k8s {

Repertoire KubeSubmitter::repertoire() const
{
    using enum Volume::Kind;
    return {.missingFields = {Field::HadoopUser, Field::Domain, Field::Principal, Field::Keytab, Field::RemoteConf},
            .volumeKinds = {Claim, NewClaim, HostPath, Nfs, Smb, Bucket, Git},
            .notation = u"YAML"_s,
            .leadRole = u"chief"_s,
            .extrasExample = u"--node-type a100 --toleration key=spot --label team=vision"_s};
}

void KubeSubmitter::gatherFacts(const QString &nameSpace, QObject *owner, Callback<ClusterFacts> done)
{
    k8s::gatherFacts(m_client, nameSpace, owner, done);
}

void KubeSubmitter::recall(const JobRef &job, QObject *owner, Callback<JobSpec> done)
{
    recallJob(m_client, job, owner, done);
}

Plan KubeSubmitter::plan(const JobSpec &spec, const ClusterFacts &facts) const
{
    return planJob(spec, facts);
}

Plan KubeSubmitter::planManifest(const QString &text, const QString &nameSpace, bool isDemanded,
                                 const ClusterFacts &facts) const
{
    return k8s::planManifest(text, nameSpace, isDemanded, facts);
}

Submitter::Cancel KubeSubmitter::submit(const Plan &plan, Mode mode, QObject *owner, Callback<Receipt> done)
{
    const auto manifests = std::any_cast<Manifests>(plan.payload);
    const auto conclude = [=, this, job = manifests.firstJob()](const Result<Receipt> &receipt) {
        if (!receipt || mode != Mode::Create) {
            done(receipt);
            return;
        }
        makeWayFor(m_client, job, owner, [done, told = *receipt](const QStringList &notes) mutable {
            told.notes += notes;
            done(told);
        });
    };
    const QPointer submission = new Submission(m_client, manifests, mode, owner, conclude);
    return [submission] {
        if (submission)
            submission->cancel();
    };
}

} // namespace gpuperch::k8s
