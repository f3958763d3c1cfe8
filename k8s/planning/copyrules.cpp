#include "k8s/planning/copyrules.h"

#include "base/json.h"
#include "base/text.h"
#include "k8s/manifests/original.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "models/planning/validation.h"
#include "models/rules/input/logdir.h"
#include "models/rules/output/ownoutput.h"

#include <QRegularExpression>

namespace gpuperch::k8s {

namespace {

Problems changesBeyondTheKind(const JobSpec &spec, const JobSpec &asRead, const Json &workload)
{
    const WorkloadKind *kind = servedKindOf(workload).kind;
    if (kind == &jobKind())
        return {};
    Problems problems;
    const auto refuse = [&](Field field, const QString &what, const std::function<void(JobSpec &)> &undo) {
        JobSpec undone = spec;
        undo(undone);
        if (undone != spec)
            problems.append(
                {field,
                 Tr::tr("In a copy of a %1, gpuperch cannot change %2. Undo that, or edit its YAML and import it.")
                     .arg(shownNameOf(*kind), what),
                 Problem::Invalid,
                 {{Tr::tr("Undo it"), undo}}});
    };
    if (!kind->hasTemplates) {
        refuse(Field::Image, Tr::tr("more than the name"), [asRead](JobSpec &fixed) {
            const JobSpec edited = std::exchange(fixed, asRead);
            fixed.name = edited.name;
            fixed.nameSpace = edited.nameSpace;
            fixed.stamp = edited.stamp;
            fixed.copied = edited.copied;
        });
        static const QRegularExpression volume(uR"re("(claimName|hostPath|nfs)":)re"_s);
        if (!spec.copied.name.isEmpty() && !spec.copied.sharesOutput && spec.origin->text.contains(volume))
            problems.append(questionOfSharing(
                Tr::tr("A copy of a %1 would write to the same places on its volumes as the original. To change "
                       "them, edit its YAML and import it.")
                    .arg(shownNameOf(*kind))));
        return problems;
    }
    if (!asRead.isRun())
        refuse(Field::Code, Tr::tr("its code"), [](JobSpec &fixed) { fixed.code = {}; });
    const int fewestWorkers =
        !workerCountPathOf(workload)
            ? maxReplicas + 1
            : 1 + asRead.replicasOf(u"worker"_s) - asInt(valueAt(workload, workerCountPathOf(workload)), 1);
    if (spec.roles.size() != 1 || spec.replicasOf(u"worker"_s) < fewestWorkers || spec.framework != asRead.framework)
        refuse(Field::Workers, Tr::tr("which roles it has"), [asRead](JobSpec &fixed) {
            fixed.roles = asRead.roles;
            fixed.framework = asRead.framework;
        });
    if (!runPolicyPathOf(workload))
        refuse(Field::TimeLimit, Tr::tr("the time limit"),
               [asRead](JobSpec &fixed) { fixed.timeLimit = asRead.timeLimit; });
    if (!runPolicyPathOf(workload) || kind == &podKind())
        refuse(Field::Retries, Tr::tr("the retries"), [](JobSpec &fixed) { fixed.retries.clear(); });
    if (&podKind() == kind)
        refuse(Field::ServiceType, Tr::tr("how it is reached"), [](JobSpec &fixed) {
            fixed.serviceType =
                fixed.serviceType > ServiceType::PortForward ? ServiceType::PortForward : fixed.serviceType;
        });
    refuse(Field::Extras, Tr::tr("its queue, completions or parallelism"), [](JobSpec &fixed) {
        fixed.extras.queue = fixed.extras.completions = fixed.extras.parallelism = QString();
    });
    return problems;
}

} // namespace

Problems validateCopy(const JobSpec &spec, const ClusterFacts &facts)
{
    const Original original(*spec.origin);
    if (original.objects().isEmpty())
        return {{Field::None,
                 Tr::tr("The job that this is a copy of cannot be read. Save the template again from its job.")}};
    const JobSpec asRead = original.spec();
    const Problems inherited = validate(asRead, facts);

    Problems problems = validate(spec, facts);
    problems.removeIf([&inherited](const Problem &problem) {
        // The plan judges the logs directory against all the volumes, and a spec knows only some kinds.
        return problem.severity == Problem::Invalid && problem.field != Field::Name
               && std::ranges::any_of(inherited, [&problem](const Problem &old) {
                      return old.field == problem.field
                             && (old.message == problem.message || old.field == Field::LogDir);
                  });
    });
    if (spec.isRun() && spec.code.folder.isEmpty() && spec.nameSpace != asRead.nameSpace)
        problems.append(
            {Field::Code,
             Tr::tr("The original's code is in the namespace %1. Send the code again to run it in another namespace.")
                 .arg(asRead.nameSpace)});
    problems += changesBeyondTheKind(spec, asRead, original.workload());

    if (spec.hasBoard && !spec.copied.sharesOutput && effectiveLogDir(spec) == spec.origin->logDir
        && spec.volumes.value(logVolumeIndex(spec)).kind != Volume::NewClaim)
        problems.append({Field::LogDir,
                         Tr::tr("It writes to the logs directory of %1, so the curves of both jobs will be mixed.")
                             .arg(asRead.name),
                         Problem::Warning});
    for (qsizetype row = 0; row < spec.volumes.size(); ++row) {
        // The containers that fill such volumes are named by the volume's position.
        const bool isFilled = spec.volumes[row].kind == Volume::Git || spec.volumes[row].kind == Volume::Bucket;
        if (isFilled && spec.origin->text.contains(uR"("volume-%1")"_s.arg(row)))
            problems.append({.field = Field::Volumes,
                             .message = Tr::tr(
                                 "It would take the place of one of the original's volumes. Submit a new job instead."),
                             .row = row});
    }
    return problems;
}

} // namespace gpuperch::k8s
