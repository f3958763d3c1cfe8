#include "k8s/planning/planner.h"

#include "base/duration.h"
#include "base/json.h"
#include "k8s/manifests/deviceclaims.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/gang.h"
#include "k8s/manifests/helperpod.h"
#include "k8s/manifests/jobmanifest.h"
#include "k8s/manifests/manifestimport.h"
#include "k8s/manifests/manifests.h"
#include "k8s/manifests/operatorjob.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/parameterservers.h"
#include "k8s/manifests/podvolumes.h"
#include "k8s/manifests/roles.h"
#include "k8s/manifests/runwiring.h"
#include "k8s/manifests/safeguards.h"
#include "k8s/manifests/scheduling.h"
#include "k8s/manifests/services.h"
#include "k8s/manifests/viewer.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "k8s/planning/carryover.h"
#include "k8s/planning/clusterdefaults.h"
#include "k8s/planning/copyplan.h"
#include "k8s/planning/copyrules.h"
#include "models/domain/submitcapabilities.h"
#include "models/formats/flags/flagtable.h"
#include "models/formats/imports/servicespec.h"
#include "models/planning/validation.h"
#include "models/rules/input/logdir.h"

namespace gpuperch::k8s {
namespace {

using ViewerMaker = std::function<Json(const Json &job)>;

Problem warning(Field field, QString message)
{
    return {field, std::move(message), Problem::Warning};
}

// Nothing for a volume that is no claim, or a claim that could not be looked up.
std::optional<ClaimFacts> claimAt(qsizetype row, const JobSpec &spec, const ClusterFacts &facts)
{
    if (row < 0 || !spec.volumes[row].isClaim())
        return std::nullopt;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (spec.volumes[index].kind == Volume::NewClaim && spec.claimName(index) == spec.claimName(row))
            return ClaimFacts{spec.claimName(row), spec.volumes[index].access};
    }
    const ClaimFacts *existing = facts.claim(spec.claimName(row));
    return existing ? std::optional(*existing) : std::nullopt;
}

// The first claim with this access mode that several of the job's pods would want at once.
QString contestedClaim(const JobSpec &spec, const ClusterFacts &facts, AccessMode access)
{
    for (qsizetype row = 0; spec.podCount() > 1 && row < spec.volumes.size(); ++row) {
        if (const std::optional<ClaimFacts> claim = claimAt(row, spec, facts); claim && claim->access == access)
            return claim->name;
    }
    return {};
}

Problems restrictionProblems(const JobSpec &spec, const ClusterFacts &facts)
{
    Problems problems;
    for (qsizetype row = 0; row < spec.volumes.size(); ++row) {
        if (const Volume::Kind kind = spec.volumes[row].kind;
            kind == Volume::HostPath || kind == Volume::Nfs || kind == Volume::Bucket) {
            problems.append({Field::Volumes,
                             Tr::tr("Jobs in %1 may not use a node's folder (host path), an NFS volume or a mounted "
                                    "bucket. Use the cluster's storage (a claim), as with --pvc.")
                                 .arg(spec.nameSpace),
                             Problem::Refused,
                             {},
                             row});
        }
    }
    if (spec.user.isEmpty() && !facts.assignsUserIds) {
        problems.append(warning(
            Field::User,
            Tr::tr("The namespace %1 forbids running as root, so the job runs as user %2 unless you name another.")
                .arg(spec.nameSpace, QString::number(fallbackUser))));
    }
    return problems;
}

Problems clusterProblems(const JobSpec &spec, const ClusterFacts &facts)
{
    Problems problems = usesOperator(spec, facts) ? checkOperator(spec, facts) : checkRoles(spec);
    for (const Role &role : spec.roles.isEmpty() ? QList<Role>(1) : spec.roles) {
        for (const Problem &problem : checkScheduling(spec.forRole(role), facts)) {
            if (std::ranges::find(problems, problem.message, &Problem::message) == problems.end())
                problems.append(problem);
        }
    }
    if (const QString claim = contestedClaim(spec, facts, AccessMode::OnePod); !claim.isEmpty())
        problems.append({Field::Volumes,
                         Tr::tr("The storage %1 can be used by one worker at a time (ReadWriteOncePod), and this job "
                                "has several. Choose other storage.")
                             .arg(claim),
                         Problem::Refused});
    if (const QString claim = contestedClaim(spec, facts, AccessMode::OneNode); !claim.isEmpty())
        problems.append(warning(
            Field::Volumes, Tr::tr("The storage %1 can be used from one node only, so all the job's pods run there. To "
                                   "spread them, use storage that many nodes can share (a ReadWriteMany claim).")
                                .arg(claim)));
    if (std::ranges::find(spec.volumes, Volume::Bucket, &Volume::kind) != spec.volumes.end())
        problems.append(warning(
            Field::Volumes, Tr::tr("A bucket is mounted by a privileged container, which the cluster must allow.")));
    return problems;
}

// Null where the job needs no viewer; TensorBoard may then have been added to `job`.
ViewerMaker planBoard(const JobSpec &spec, const ClusterFacts &facts, Json &job, Problems &problems)
{
    const std::optional<ClaimFacts> claim = claimAt(logVolumeIndex(spec), spec, facts);
    const QString image = boardImageOf(spec, facts);
    if (!facts.consulted && image == facts.site.boardImage && spec.boardImage.isEmpty() && image != spec.image)
        problems.append(warning(Field::BoardImage,
                                Tr::tr("Assumed %1 for TensorBoard; the cluster may suggest another.").arg(image)));
    if (spec.logDir.startsWith("s3://"_L1) && image == SiteDefaults().boardImage)
        problems.append(warning(
            Field::BoardImage,
            Tr::tr("%1 cannot read s3:// without tensorflow-io. Choose a TensorBoard image that has it, or boto3.")
                .arg(image)));

    if (image == SiteDefaults().boardImage && spec.extras.nodeSelector.contains(u"kubernetes.io/arch=arm64"))
        problems.append(warning(Field::BoardImage, Tr::tr("%1 may have no build for arm64. If TensorBoard does not "
                                                          "start, choose an image that has, such as the job's own.")
                                                       .arg(image)));

    if (spec.isBoardItself()) {
        if (claim && !claim->isBound) {
            problems.append(
                warning(Field::LogDir, Tr::tr("The storage %1 is created on the node of the first job that uses it. "
                                              "Run a GPU job with it first, or it may end up on a node without GPUs.")
                                           .arg(claim->name)));
        }
        return {};
    }

    const Result<LogMount> logs = logMountOf(job, effectiveLogDir(spec));
    if (!logs) {
        problems.append({Field::LogDir, logs.error().message});
        return {};
    }
    if (!claim && !logs->claimName().isEmpty())
        problems.append(
            warning(Field::LogDir,
                    Tr::tr("Assumed that the claim %1 exists and can be used from one node at a time (ReadWriteOnce).")
                        .arg(logs->claimName())));

    if (claim && claim->access == AccessMode::OnePod) {
        Json sidecar = viewerContainer(*logs, image);
        fitToLimitRanges(sidecar, facts);
        sidecar["restartPolicy"] = u"Always"_s;
        editTemplates(job, [&sidecar](Json &pod) { appendAt(pod, "spec.initContainers", {sidecar}); });
        problems.append(
            warning(Field::BoardImage,
                    Tr::tr("The storage %1 can be used by one pod at a time (ReadWriteOncePod), so TensorBoard runs "
                           "inside the job's pod. If TensorBoard's image cannot be pulled, training will not start.")
                        .arg(claim->name)));
        return {};
    }
    const bool isShared = claim && claim->isBound && claim->access != AccessMode::OneNode;
    const ViewerSetup setup{image,
                            {isShared ? ViewerPlacement::AfterTrainer : ViewerPlacement::BesideTrainer},
                            viewerIdleTime(facts.site),
                            !spec.extras.queue.isEmpty() || asBool(valueAt(job, "spec.suspend"))
                                || kubeFactsOf(facts).hasDefaultQueue(),
                            {},
                            facts};
    if (!parseDuration(facts.site.viewerIdle))
        problems.append(
            warning(Field::None, Tr::tr("The cluster's viewerIdle, “%1”, is not a length of time, so %2 is "
                                        "used. Ask an admin to write it like 10m in the ConfigMap gpuperch.")
                                     .arg(oneLine(facts.site.viewerIdle, 40), SiteDefaults().viewerIdle)));
    return [logs = *logs, setup](const Json &owner) { return viewerFor(owner, logs, setup); };
}

// Every pod follows the leading Job's, so that one without GPUs cannot choose the node for those with them.
Json keptOnOneNode(Json job, const JobSpec &spec, const ClusterFacts &facts)
{
    if (contestedClaim(spec, facts, AccessMode::OneNode).isEmpty())
        return job;
    editTemplates(job, [&](Json &pod) {
        Json podSpec = objectAt(pod, "spec");
        requireNeighbour(podSpec, leadingPodLabels(spec, facts));
        pod["spec"] = podSpec;
    });
    return job;
}

bool hasJobForEachRole(const JobSpec &spec, const ClusterFacts &facts)
{
    return !spec.roles.isEmpty()
           && (spec.origin ? servedKindOf(Original(*spec.origin).workload()).kind == &jobKind()
                           : !usesOperator(spec, facts));
}

Json plannedWorkload(const JobSpec &spec, const ClusterFacts &facts)
{
    if (usesOperator(spec, facts))
        return keptOnOneNode(operatorJobOf(spec, facts), spec, facts);
    if (hasJobForEachRole(spec, facts))
        return keptOnOneNode(leadingJobOf(spec, facts), spec, facts);
    // For a copy of another kind, which wires its roles itself, only their number counts.
    JobSpec plain = spec;
    if (!spec.roles.isEmpty()) {
        plain.roles.clear();
        plain.extras.parallelism = QString::number(spec.podCount());
    }
    return keptOnOneNode(jobManifest(plain, facts), spec, facts);
}

QList<Json> plannedFollowers(const Json &lead, const JobSpec &spec, const ClusterFacts &facts)
{
    QList<Json> followers;
    if (hasJobForEachRole(spec, facts))
        std::ranges::transform(followersOf(lead, spec, facts), std::back_inserter(followers),
                               [&](const Json &each) { return keptOnOneNode(each, spec, facts); });
    return followers;
}

// What was planned for the spec, or for a copy the original with the same changes.
Json workloadOf(const JobSpec &spec, const ClusterFacts &facts)
{
    const Json planned = plannedWorkload(spec, facts);
    if (!spec.origin)
        return planned;
    const Original original(*spec.origin);
    return carriedOver(original.workload(), plannedWorkload(original.spec(), facts), planned);
}

QList<Json> otherRolesOf(const Json &lead, const JobSpec &spec, const ClusterFacts &facts)
{
    QList<Json> followers = plannedFollowers(lead, spec, facts);
    if (!spec.origin)
        return followers;
    const Original original(*spec.origin);
    const QList<Json> before = plannedFollowers(lead, original.spec(), facts);
    for (Json &follower : followers) {
        const QString role = labelOf(follower, label::role);
        if (const Json old = withRole(role, original.objects()); !old.empty())
            follower = carriedOver(old, withRole(role, before), follower);
        else if (!role.isEmpty()) // It is new, or was removed when the original ended.
            follower = carriedOver(original.workload(), plannedWorkload(original.spec(), facts), follower);
    }
    return followers;
}

/// The last steps for the workload of any role.
void finishWorkload(Json &workload, const JobSpec &spec, const ClusterFacts &facts, OwnSecret &secret)
{
    addFolderMaker(workload, spec);
    addSafeguards(workload, spec);
    editTemplates(workload, [&spec](Json &pod) { avoidNodes(pod, spec.extras.avoidedNodes); });
    wireRun(workload, spec, facts);
    wireGang(workload, spec, facts);
    claimDevices(workload, spec.name);
    secret.seal(workload);
}

QList<Json> finishedRolesOf(const Json &lead, const JobSpec &spec, const ClusterFacts &facts, OwnSecret &secret)
{
    QList<Json> objects = otherRolesOf(lead, spec, facts);
    for (Json &follower : objects) {
        if (kindIn(follower) == u"Job")
            finishWorkload(follower, spec, facts, secret);
    }
    return hasJobForEachRole(spec, facts) ? parameterServerServices(lead, spec) + objects : objects;
}

QList<Json> dependentsOf(const JobSpec &spec, const ClusterFacts &facts, const ViewerMaker &makeViewer,
                         OwnSecret secret, const Json &job)
{
    // The Secret is first, for a job that cannot be held back.
    QList<Json> objects{secret.objectFor(job)};
    const QList<Json> roles = finishedRolesOf(job, spec, facts, secret);
    objects += claimTemplatesFor(job, roles + QList<Json>{job}, kubeFactsOf(facts));
    objects += gangObjectsFor(job, spec, facts);
    objects += roles;
    objects += exposureOf(job, spec, leadingPodLabels(spec, facts));
    if (makeViewer)
        objects += makeViewer(job);
    objects.removeAll(Json::object());
    return objects;
}

Plan planWith(const Problems &problems, const JobSpec &spec, const ClusterFacts &facts)
{
    Plan plan{.problems = problems, .resolved = spec};
    if (facts.demandsRestrictedPods)
        plan.problems += restrictionProblems(spec, facts);
    if (worstOf(plan.problems) != Problem::Invalid)
        plan.problems += clusterProblems(spec, facts);
    if (!plan.isAcceptable())
        return plan;

    Json job = workloadOf(spec, facts);
    markSubmission(job, spec);
    OwnSecret secret(spec, facts);
    finishWorkload(job, spec, facts, secret);
    // The other roles may have secrets of their own.
    std::ignore = finishedRolesOf(job, spec, facts, secret);
    plan.problems += secret.problems();
    const ViewerMaker makeViewer = spec.hasBoard ? planBoard(spec, facts, job, plan.problems) : nullptr;
    if (!plan.isAcceptable())
        return plan;

    Manifests manifests{.dependentsOf = std::bind_front(dependentsOf, spec, facts, makeViewer, secret),
                        .borrowed = secret.borrowed()};
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (const Volume &volume = spec.volumes[index]; volume.kind == Volume::NewClaim && volume.isClaim())
            manifests.objects.append(claimManifest(spec.nameSpace, spec.claimName(index), volume));
    }
    manifests.objects.append(job);
    completePlan(plan, manifests, facts);
    return plan;
}

} // namespace

Plan planJob(const JobSpec &spec, const ClusterFacts &facts)
{
    if (spec.origin && isServiceSpecification(spec.origin->text))
        return {{{Field::None,
                  Tr::tr("This is a YARN service specification. Choose a YARN cluster, as with --yarn URL.")}}};
    if (spec.hadoop != HadoopOptions()) {
        return {refuseFlags({.hadoop = spec.hadoop}, [](const Flag &flag) {
            return flag.field == Field::HadoopUser
                       ? Tr::tr("On Kubernetes, a job's owner is always the user who is signed in. Leave it out.")
                       : Tr::tr("This is for YARN. Leave it out, or choose a YARN cluster, as with --yarn URL.");
        })};
    }
    auto [own, questions] = (spec.isRun() ? withOutputBesideItsFolder : withSeparateOutput)(spec, facts);
    // The hash is that of another file.
    if (own.origin && own.code.folder.isEmpty()
        && own.code.requirements != codeOf(Original(*own.origin).workload()).requirements)
        own.code.requirementsHash.clear();
    ClusterFacts known = withoutLeftovers(facts, own);
    const Problems problems = (spec.origin ? validateCopy : validate)(own, known) + questions;
    // The original met the namespace's policy in its own way.
    known.demandsRestrictedPods &= !spec.origin;
    return planWith(problems, withClusterDefaults(own, known), known);
}

const Planner &kubePlanner()
{
    using enum Field;
    static const Planner planner{{.fields = {Name,         Namespace,
                                             Image,        Command,
                                             WorkingDir,   Environment,
                                             Gpus,         Cpu,
                                             CpuLimit,     Memory,
                                             MemoryLimit,  SharedMemory,
                                             Volumes,      Ports,
                                             ServiceType,  LogDir,
                                             BucketSecret, BucketEndpoint,
                                             BoardImage,   PullSecret,
                                             PullPolicy,   SecretEnvironment,
                                             User,         Group,
                                             FsGroup,      Retries,
                                             TimeLimit,    Workers,
                                             Framework,    ParameterServers,
                                             Operator,     Sweep,
                                             Output,       Extras,
                                             Code,         Includes,
                                             Requirements},
                                  .volumeKinds = {Volume::Claim, Volume::NewClaim, Volume::HostPath, Volume::Nfs,
                                                  Volume::Smb, Volume::Bucket, Volume::Git},
                                  .needsImage = true,
                                  .hasViewers = true,
                                  .notation = u"YAML"_s,
                                  .leadRole = u"chief"_s,
                                  .extrasExample = u"--node-type a100 --toleration key=spot --label team=vision"_s},
                                 planJob,
                                 planManifest};
    return planner;
}

} // namespace gpuperch::k8s
