#include "models/submit/rerun.h"

#include "models/submit/copies.h"
#include "models/submit/logdir.h"

namespace gpuperch {

namespace {

void submitCopy(Submitter &submitter, const JobSpec &spec, QObject *owner, const Callback<Receipt> &done)
{
    submitter.gatherFacts(spec.nameSpace, owner, [=, &submitter](const Result<ClusterFacts> &facts) {
        const Plan plan = facts ? submitter.plan(spec, *facts) : Plan();
        if (!facts)
            done(failure(facts.error()));
        else if (!plan.isAcceptable())
            done(failure({Error::Refused, std::ranges::max(plan.problems, {}, &Problem::severity).message}));
        else
            submitter.submit(plan, Submitter::Mode::Create, owner, [plan, done](Result<Receipt> receipt) {
                for (const Problem &warning : receipt ? plan.problems : Problems())
                    receipt->warnings.append(warning.message);
                done(receipt);
            });
    });
}

} // namespace

void runAgain(Submitter &submitter, const Rerun &rerun, QObject *owner, const Callback<Receipt> &done)
{
    submitter.recall(rerun.job, owner, [=, &submitter](Result<JobSpec> spec) {
        if (!spec) {
            done(failure(spec.error()));
            return;
        }
        spec->name = rerun.name;
        spec->stamp = newStamp();
        submitCopy(submitter, rerun.hasFreshLogs ? withFreshLogDir(*spec) : *spec, owner, done);
    });
}

} // namespace gpuperch
