#include "k8s/submit/kubesubmitter.h"

#include "k8s/creation/factgathering.h"
#include "k8s/creation/submission.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/manifestimport.h"
#include "k8s/planning/planner.h"
#include "k8s/submit/jobspecfetch.h"
#include "k8s/submit/makeway.h"

#include <QPointer>

namespace gpuperch::k8s {

void KubeSubmitter::gatherFacts(const QString &nameSpace, QObject *owner, Callback<ClusterFacts> done)
{
    k8s::gatherFacts(m_client, nameSpace, owner, done);
}

void KubeSubmitter::fetchSpec(const JobRef &job, QObject *owner, Callback<JobSpec> done)
{
    fetchJobSpec(m_client, job, owner, done);
}

Submitter::Cancel KubeSubmitter::submit(const Plan &plan, Mode mode, QObject *owner, Callback<SubmitResult> done)
{
    const auto manifests = std::any_cast<Manifests>(plan.payload);
    const auto conclude = [=, this, job = manifests.firstJob()](const Result<SubmitResult> &receipt) {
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
