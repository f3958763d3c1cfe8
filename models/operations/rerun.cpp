#include "models/operations/rerun.h"

namespace gpuperch {

void prepareRerun(Cluster &cluster, const Rerun &rerun, QObject *owner, const Callback<SubmitRequest> &done)
{
    prepareCopy(cluster, *rerun.job, owner, [=](Result<SubmitRequest> copy) {
        if (copy) {
            copy->spec.copied.sharesOutput = rerun.sharesOutput;
            copy->spec.extras.avoidedNodes += rerun.avoidedNodes;
        }
        if (copy && rerun.edited) {
            copy->spec.code.folder = rerun.edited->folder;
            copy->spec.code.includes = rerun.edited->includes;
        }
        if (copy && rerun.name) {
            copy->naming = SubmitRequest::Naming::AsGiven;
            copy->spec.name = *rerun.name;
            copy->spec.copied.numberedName = rerun.isNameSuggested ? *rerun.name : QString();
        }
        done(copy);
    });
}

void runAgain(const std::shared_ptr<Cluster> &cluster, const Rerun &rerun, QObject *owner,
              const Callback<SubmitResult> &done, const WaitHandler &onProgress)
{
    prepareRerun(*cluster, rerun, owner, [=](const Result<SubmitRequest> &copy) {
        if (!copy) {
            done(failure(copy.error()));
            return;
        }
        // Nobody has seen this plan, so its warnings go with the result.
        const auto warnings = std::make_shared<Problems>();
        submit(
            cluster, *copy, Submitter::Mode::Create, owner,
            [warnings](const PlannedRequest &planned) { *warnings = planned.plan.problems; },
            [warnings, done](Result<SubmitResult> result) {
                for (const Problem &warning : result ? *warnings : Problems())
                    result->warnings.append(warning.message);
                done(result);
            },
            onProgress);
    });
}

} // namespace gpuperch
