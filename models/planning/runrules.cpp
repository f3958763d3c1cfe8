#include "models/planning/runrules.h"

#include "base/text.h"
#include "models/domain/names.h"
#include "models/formats/flags/submitflags.h"
#include "models/planning/volumerules.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/runfolder.h"

#include <QDir>

namespace gpuperch {

namespace {

Volume ownRunClaim(const ClusterFacts &facts)
{
    return {.kind = Volume::NewClaim,
            .source = toLabelName("runs-"_L1 + facts.user),
            .mountPath = u"/gpuperch"_s,
            .size = u"20Gi"_s};
}

// One ConfigMap may serve all namespaces, so it may name a claim that this one lacks.
JobSpec siteSuggestion(const ClusterFacts &facts)
{
    JobSpec site = specFromText(facts.site.newJobFlags).value_or(JobSpec());
    site.image = site.image.isEmpty() ? facts.site.images.value(0) : site.image;
    site.volumes.removeIf([&facts](const Volume &volume) {
        if (volume.kind == Volume::Claim)
            return facts.claims && !facts.claim(volume.source);
        return !volume.isLasting() || volume.kind == Volume::NewClaim
               || (facts.demandsRestrictedPods && volume.kind != Volume::Smb);
    });
    return site;
}

void addRunVolume(JobSpec &spec, const JobSpec &site, const ClusterFacts &facts)
{
    if (spec.volumes.isEmpty()) {
        spec.volumes = site.volumes;
        spec.fsGroup = spec.fsGroup.isEmpty() ? site.fsGroup : spec.fsGroup;
    }
    if (runVolumeIndex(spec) >= 0)
        return;
    const Volume shared = site.volumes.value(runVolumeIndex(site));
    const bool fits =
        runVolumeIndex(site) >= 0 && std::ranges::none_of(spec.volumes, [&shared](const Volume &other) {
            return isWithin(other.mountPath, shared.mountPath) || isWithin(shared.mountPath, other.mountPath);
        });
    spec.volumes.append(fits ? shared : ownRunClaim(facts));
}

bool canMakeClaim(const Volume &claim, const ClusterFacts &facts)
{
    return !facts.storageClasses || std::ranges::any_of(*facts.storageClasses, [&claim](const StorageClassFacts &each) {
        return claim.storageClass.isEmpty() ? each.isDefault : each.name == claim.storageClass;
    });
}

// Later runs and copies find their code and packages on it, so it is made once and belongs to no job.
void shareNewClaim(SettledRun &run)
{
    JobSpec &spec = run.spec;
    Volume &volume = spec.volumes[runVolumeIndex(spec)];
    if (volume.source.isEmpty())
        volume.source = u"pvc-%1-runs"_s.arg(spec.name);
    const Volume claim = std::exchange(volume, {Volume::Claim, volume.source, volume.mountPath});
    // A new disk belongs to root. Kubernetes would give the group every file on any other claim too.
    if (spec.fsGroup.isEmpty() && std::ranges::count_if(spec.volumes, &Volume::isLasting) == 1)
        spec.fsGroup = spec.group.isEmpty() ? u"1000"_s : spec.group;
    if (run.facts.claim(claim.source))
        return;

    run.newClaim = claim;
    for (Problem problem : checkVolumes({.name = spec.name, .volumes = {claim}}, {})) {
        problem.row = runVolumeIndex(spec);
        problem.fixes.clear();
        if (problem.severity == Problem::Invalid)
            run.problems.append(problem);
    }
    if (!canMakeClaim(claim, run.facts))
        run.problems.append({Field::Volumes,
                             Tr::tr("A run needs a volume for its folder, and the cluster has no storage class from "
                                    "which to make %1. Give a volume, as with --pvc CLAIM:/work, or ask an admin to "
                                    "suggest one in the site defaults.")
                                 .arg(claim.source),
                             Problem::Refused});
    else
        run.problems.append({Field::Volumes,
                             Tr::tr("New storage, the claim %1 (%2), is created to keep this run and later ones.")
                                 .arg(claim.source, claim.size),
                             Problem::Warning});
    if (run.facts.claims)
        run.facts.claims->append({claim.source, claim.access});
}

} // namespace

SettledRun settledRun(JobSpec spec, const ClusterFacts &facts)
{
    const JobSpec site = siteSuggestion(facts);
    spec.image = spec.image.isEmpty() ? site.image : spec.image;
    spec.pullSecret = spec.pullSecret.isEmpty() && spec.image == site.image ? site.pullSecret : spec.pullSecret;
    // The run's script starts the command, and cannot know an image's entrypoint.
    spec.replacesEntrypoint = !spec.words.isEmpty();
    if (!spec.origin && site.hasSharedMemory && !std::exchange(spec.hasSharedMemory, true))
        spec.sharedMemorySize = site.sharedMemorySize;
    addRunVolume(spec, site, facts);

    SettledRun run{spec, facts};
    if (spec.volumes[runVolumeIndex(spec)].kind == Volume::NewClaim)
        shareNewClaim(run);
    return run;
}

QList<JobSpec> usualRunVolumes(const QString &nameSpace, const ClusterFacts &facts)
{
    QList<JobSpec> specs;
    if (const JobSpec site = siteSuggestion(facts); runVolumeIndex(site) >= 0)
        specs.append({.nameSpace = nameSpace, .volumes = {site.volumes[runVolumeIndex(site)]}});
    if (const Volume own = ownRunClaim(facts); facts.claim(own.source))
        specs.append({.nameSpace = nameSpace, .volumes = {{Volume::Claim, own.source, own.mountPath}}});
    return specs;
}

Problems checkCode(const JobSpec &spec)
{
    const Code &code = spec.code;
    if (!spec.isRun()) {
        if (code.includes.isEmpty() && code.requirements.isEmpty())
            return {};
        return {{Field::Code,
                 Tr::tr("--include and --requirements are about a folder of code. Give one, or leave them out."),
                 Problem::Invalid,
                 {{Tr::tr("Leave them out"), [](JobSpec &fixed) { fixed.code = {}; }}}}};
    }
    Problems problems;
    if (spec.words.isEmpty() && spec.type == JobType::Training)
        problems.append({Field::Command, Tr::tr("Give the command to run, such as python train.py.")});
    if (!spec.workingDir.isEmpty())
        problems.append({Field::WorkingDir,
                         Tr::tr("A run starts in a folder of its own, which holds its code. Leave this out."),
                         Problem::Invalid,
                         {{Tr::tr("Leave it out"), [](JobSpec &fixed) { fixed.workingDir.clear(); }}}});
    if (const QString file = QDir::cleanPath(code.requirements); file.startsWith(u'/') || file.startsWith("../"_L1))
        problems.append({Field::Requirements,
                         Tr::tr("%1 is not sent with the code. Give a path within the code's folder.").arg(file)});
    if (spec.copied.sharesOutput && !code.folder.isEmpty() && !code.originalRunDir.isEmpty())
        problems.append(
            {Field::Code,
             Tr::tr("A copy that continues in its original's folder runs the code that is already there. To use new "
                    "code, give the copy a folder of its own, and let it load the original's checkpoint from %1.")
                 .arg(code.originalRunDir)});
    if (code.folder.isEmpty() && !code.base.isEmpty() && runsFolderOf(spec) != runsFolderAround(code.originalRunDir))
        problems.append({Field::Code, Tr::tr("The original's code is on its first writable volume. Keep that volume "
                                             "first, or send the code again.")});
    return problems;
}

} // namespace gpuperch
