#include "models/planning/submitrequest.h"

#include "models/domain/names.h"
#include "models/formats/imports/submarine.h"
#include "models/planning/runrules.h"
#include "models/planning/sweep.h"
#include "models/rules/input/sweepvalues.h"
#include "models/rules/output/copies.h"

namespace gpuperch {

QString namePrefixFor(const Code &code)
{
    // Leaves room for a number, and for the values of a sweep.
    return toLabelName(toLabelName(code.folder.section(u'/', -1)).left(24));
}

SubmitRequest requestFrom(const SubmitLine &line)
{
    return {line.spec, line.project,
            line.spec.name.isEmpty() ? SubmitRequest::Naming::Numbered : SubmitRequest::Naming::AsGiven,
            line.namePrefix.isEmpty() ? namePrefixFor(line.spec.code) : line.namePrefix};
}

SubmitRequest requestFrom(const ImportedFile &file, const QString &text)
{
    if (file.kind == ImportedFile::Manifest)
        return {.manifest = SubmitRequest::Manifest{text}};
    SubmitRequest request = requestFrom(file.line);
    request.needsLogsVolume = file.kind == ImportedFile::Experiment;
    return request;
}

SubmitRequest requestForCopy(const JobSpec &recalled, bool isNumbered)
{
    return withFreeName({.spec = asCopy(recalled),
                         .naming = SubmitRequest::Naming::AfterOriginal,
                         .original = recalled,
                         .isOriginalNumbered = isNumbered},
                        {});
}

SubmitRequest withFreeName(SubmitRequest request, const QStringList &taken)
{
    JobSpec &spec = request.spec;
    if (request.naming == SubmitRequest::Naming::Numbered) {
        spec.name = numberedName(request.namePrefix, taken);
    } else if (request.naming == SubmitRequest::Naming::AfterOriginal) {
        spec.name = spec.copied.numberedName =
            nameOfCopy(nameWithValues(*request.original, spec.environment), request.isOriginalNumbered, taken);
    }
    return request;
}

Plan planRequest(const Planner &planner, const SubmitRequest &request, const ClusterFacts &facts)
{
    if (!request.manifest && request.spec.isRun() && planner.capabilities.supports(Field::Code)) {
        const SettledRun run = settledRun(request.spec, facts);
        if (worstOf(run.problems) != Problem::Warning)
            return {run.problems};
        Plan plan = planRuns(run.spec, run.facts, [&](const JobSpec &one) { return planner.planJob(one, run.facts); });
        plan.problems += run.problems;
        plan.newRunClaim = run.newClaim;
        return plan;
    }
    if (!request.manifest) {
        return planRuns(request.needsLogsVolume ? withLogsVolume(request.spec, facts) : request.spec, facts,
                        [&](const JobSpec &run) { return planner.planJob(run, facts); });
    }
    const auto &[text, fileName, demandsNamespace] = *request.manifest;
    Plan plan = planner.planManifest(text, request.spec.nameSpace, demandsNamespace, facts);
    for (Problem &problem : plan.problems)
        problem.message.prepend(fileName.isEmpty() ? QString() : fileName + ": "_L1);
    return plan;
}

} // namespace gpuperch
