#include "models/submit/rerun.h"

#include "models/submit/copies.h"
#include "models/submit/logdir.h"

namespace gpuperch {

namespace {

Error refusalIn(const Plan &plan)
{
    const Problem worst = std::ranges::max(plan.problems, {}, &Problem::severity);
    return {.kind = Error::Refused, .message = worst.message, .field = worst.field};
}

void submitCopy(Submitter &submitter, const JobSpec &spec, QObject *owner, const Callback<Receipt> &done)
{
    submitter.gatherFacts(spec.nameSpace, owner, [=, &submitter](const Result<ClusterFacts> &facts) {
        const Plan plan = facts ? submitter.plan(spec, *facts) : Plan();
        if (!facts)
            done(failure(facts.error()));
        else if (!plan.isAcceptable())
            done(failure(refusalIn(plan)));
        else
            submitter.submit(plan, Submitter::Mode::Create, owner, [plan, done](Result<Receipt> receipt) {
                for (const Problem &warning : receipt ? plan.problems : Problems())
                    receipt->warnings.append(warning.message);
                done(receipt);
            });
    });
}

} // namespace

JobSpec copyFor(const Rerun &rerun, const JobSpec &recalled)
{
    JobSpec copy = asCopy(recalled);
    copy.name = rerun.name;
    copy.stamp = newStamp();
    copy.copied.numberedName = rerun.isNumbered ? rerun.name : QString();
    copy.copied.sharesOutput = rerun.sharesOutput;
    return copy;
}

void runAgain(Submitter &submitter, const Rerun &rerun, QObject *owner, const Callback<Receipt> &done)
{
    submitter.recall(rerun.job, owner, [=, &submitter](const Result<JobSpec> &spec) {
        if (!spec) {
            done(failure(spec.error()));
            return;
        }
        submitCopy(submitter, copyFor(rerun, *spec), owner, done);
    });
}

} // namespace gpuperch
