#include "k8s/submit/planner.h"

#include "k8s/api/yamlwriter.h"
#include "k8s/submit/jobmanifest.h"
#include "models/submit/logdir.h"
#include "models/submit/validation.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace gpuperch::k8s {
namespace {

Problem warning(Field field, QString message)
{
    return {field, std::move(message), Problem::Warning};
}

// Nothing for a volume that is no claim, or a claim that could not be looked up.
std::optional<ClaimFacts> logClaimOf(const JobSpec &spec, const ClusterFacts &facts)
{
    const qsizetype logs = logVolumeIndex(spec);
    if (!spec.volumes[logs].isClaim())
        return std::nullopt;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (spec.volumes[index].kind == Volume::NewClaim && spec.claimName(index) == spec.claimName(logs))
            return ClaimFacts{spec.claimName(logs), spec.volumes[index].access};
    }
    const ClaimFacts *existing = facts.claim(spec.claimName(logs));
    return existing ? std::optional(*existing) : std::nullopt;
}

Problems restrictionProblems(const JobSpec &spec)
{
    Problems problems;
    for (qsizetype row = 0; row < spec.volumes.size(); ++row) {
        if (!spec.volumes[row].isClaim()) {
            problems.append(
                {Field::Volumes,
                 Tr::tr("The policy of %1 allows no host path or NFS volume. Use a claim.").arg(spec.nameSpace),
                 Problem::Refused,
                 {},
                 row});
        }
    }
    if (spec.user.isEmpty()) {
        problems.append(
            warning(Field::User, Tr::tr("%1 forbids root, so the job runs as user %2 unless you name another.")
                                     .arg(spec.nameSpace, QString::number(fallbackUser))));
    }
    return problems;
}

void addBoard(const JobSpec &spec, const ClusterFacts &facts, Manifests &manifests, Problems &problems)
{
    const std::optional<ClaimFacts> claim = logClaimOf(spec, facts);
    const QString image = boardImageOf(spec, facts);
    if (!facts.consulted && image == facts.site.boardImage && spec.boardImage.isEmpty() && image != spec.image)
        problems.append(warning(Field::BoardImage,
                                Tr::tr("Assumed %1 for TensorBoard; the cluster may suggest another.").arg(image)));

    if (spec.isBoardItself()) {
        if (claim && !claim->isBound) {
            problems.append(warning(
                Field::LogDir,
                Tr::tr("No job has used the claim %1 yet. Mounting it first could tie it to a node without GPUs.")
                    .arg(claim->name)));
        }
        return;
    }
    const Result<LogMount> logs = logMountOf(manifests.job, effectiveLogDir(spec));
    if (!logs) {
        problems.append({Field::LogDir, logs.error().message});
        return;
    }
    if (!claim && !logs->claimName().isEmpty())
        problems.append(warning(
            Field::LogDir, Tr::tr("Assumed that the claim %1 exists and is ReadWriteOnce.").arg(logs->claimName())));

    if (claim && claim->access == AccessMode::OnePod) {
        QJsonObject sidecar = viewerContainer(*logs, image);
        sidecar["restartPolicy"_L1] = u"Always"_s;
        manifests.job = jobManifest(spec, facts, sidecar);
        problems.append(
            warning(Field::BoardImage, Tr::tr("The claim %1 admits one pod, so TensorBoard runs inside the job's. If "
                                              "its image cannot be pulled, training will not start.")
                                           .arg(claim->name)));
        return;
    }
    const bool isShared = claim && claim->isBound && claim->access != AccessMode::OneNode;
    const ViewerPlacement placement{isShared ? ViewerPlacement::Anywhere : ViewerPlacement::BesideTrainer};
    manifests.viewerFor = [logs = *logs, image, placement](const QJsonObject &job) {
        return viewerFor(job, logs, image, placement);
    };
}

QJsonObject listOf(const Manifests &manifests)
{
    QJsonArray items;
    for (const QJsonObject &claim : manifests.claims)
        items.append(claim);
    items.append(manifests.job);
    if (manifests.viewerFor)
        items.append(manifests.viewerFor(manifests.job));
    return {{u"apiVersion"_s, u"v1"_s}, {u"kind"_s, u"List"_s}, {u"items"_s, items}};
}

} // namespace

Plan planJob(const JobSpec &spec, const ClusterFacts &facts)
{
    Plan plan{.problems = validate(spec, facts)};
    if (facts.demandsRestrictedPods)
        plan.problems += restrictionProblems(spec);
    if (!plan.isAcceptable())
        return plan;

    Manifests manifests{.ref = {spec.nameSpace, spec.name}, .job = jobManifest(spec, facts)};
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        if (spec.volumes[index].kind == Volume::NewClaim)
            manifests.claims.append(claimManifest(spec, index));
    }
    if (spec.hasBoard)
        addBoard(spec, facts, manifests, plan.problems);
    if (!plan.isAcceptable())
        return plan;

    const QJsonObject list = listOf(manifests);
    plan.preview = toYaml(list);
    plan.previewJson = QString::fromUtf8(QJsonDocument(list).toJson());
    plan.payload = manifests;
    return plan;
}

} // namespace gpuperch::k8s
