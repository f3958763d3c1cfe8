#include "tests/support/randomspec.h"

#include "tests/support/random.h"

namespace gpuperch::test {

namespace {

Volume randomVolume(Random &random, qsizetype index)
{
    Volume volume{.kind = static_cast<Volume::Kind>(random.below(index == 0 ? Volume::Smb + 1 : Volume::Git + 1)),
                  .mountPath = QString("/mnt/%1%2").arg(index).arg(random.oneOf({"", " b", "/é", "'"})),
                  .readOnly = index > 0 && random.flip()};
    volume.source = volume.isClaim() ? QString("claim-%1").arg(index) : random.oneOf({"/data", "/my data", "/a=b,c"});
    if (volume.kind == Volume::Nfs)
        volume.server = random.oneOf({"nas.example", "10.0.0.1", "[fd00::1]"});
    if (volume.kind == Volume::NewClaim) {
        volume.size = random.oneOf({"1Gi", "2e9"});
        volume.storageClass = random.oneOf({"", "ssd"});
        volume.access = static_cast<AccessMode>(random.below(4));
        volume.isEphemeral = index > 0 && random.flip();
    }
    if (volume.kind == Volume::Smb) {
        volume.source = "//nas.example/my share";
        volume.secret = "smb-login";
    }
    if (volume.kind == Volume::Bucket) {
        volume.source = random.oneOf({"datasets", "datasets/a b"});
        volume.server = random.oneOf({"", "http://s3.example:9000"});
    }
    if (volume.kind == Volume::Git) {
        volume.source = "https://git.example/team/model.git";
        volume.branch = random.oneOf({"", "fix/1e3"});
        volume.revision = random.oneOf({"", "0123abc"});
        volume.folder = random.oneOf({"", ".", "code"});
        volume.user = random.oneOf({"", "a=b"});
    }
    return volume;
}

Extras randomExtras(Random &random)
{
    const auto maybe = [&random](const QString &text) { return random.flip() ? text : QString(); };
    const auto some = [&random](const QStringList &texts) { return texts.first(random.below(texts.size() + 1)); };
    return {.resources = some({"amd.com/gpu=1"}),
            .labels = some({"team=no", "example.org/n=010"}),
            .annotations = some({"note=" + random.awkwardText()}),
            .queue = maybe("team-a"),
            .nodeType = maybe("a100"),
            .nodePools = maybe("one default"),
            .tolerations = some({"key=spot", "key=a,value=on,effect=NoExecute,seconds=5"}),
            .requiredTopologyKey = maybe("zone"),
            .completions = maybe("4"),
            .timeToLive = maybe("3h"),
            .capabilities = some({"SYS_PTRACE"}),
            .supplementalGroups = maybe("100,200"),
            .preventsEscalation = random.flip(),
            .hasHomeDir = random.flip(),
            .sharesHostIpc = random.flip(),
            .seesNewMounts = random.flip(),
            .hasTerminal = random.flip()};
}

} // namespace

JobSpec randomSpec(Random &random)
{
    const auto maybe = [&random](const QStringList &choices) { return random.flip() ? random.oneOf(choices) : ""; };
    JobSpec spec{.type = random.flip() ? JobType::Training : JobType::Interactive,
                 .name = random.oneOf({"a", "1e3", "no", "run-12"}),
                 .image = random.oneOf({"python", "registry.example:5000/team/model:1.0"}),
                 .workingDir = maybe({"/work", "/my work"}),
                 .gpus = maybe({"1", "8"}),
                 .cpu = maybe({"0.5", "500m", "2"}),
                 .cpuLimit = maybe({"4"}),
                 .memory = maybe({"1G", "2e9", "512Mi"}),
                 .memoryLimit = maybe({"16Gi"}),
                 .sharedMemorySize = maybe({"2Gi"}),
                 .pullSecret = maybe({"registry", "true"}),
                 .pullPolicy = maybe({"Always", "Never"}),
                 .user = maybe({"0", "1234"}),
                 .group = maybe({"100"}),
                 .fsGroup = maybe({"100"}),
                 .retries = maybe({"0", "3"}),
                 .timeLimit = maybe({"12h", "1h 30m"})};
    spec.hasSharedMemory = !spec.sharedMemorySize.isEmpty() || random.flip();
    for (int count = random.below(4); count > 0; --count)
        spec.words.append(random.awkwardText());
    spec.replacesEntrypoint = !spec.words.value(0).isEmpty() && random.flip();
    for (int count = random.below(4); count > 0; --count)
        spec.environment.append({QString("V%1").arg(count), random.awkwardText()});
    if (random.flip())
        spec.secretEnvironment.append({"TOKEN", "hub", "token"});
    for (int count = random.below(4); count > 0; --count)
        spec.volumes.append(randomVolume(random, spec.volumes.size()));
    spec.hasBoard = !spec.volumes.isEmpty() && random.flip();
    if (spec.hasBoard) {
        spec.logDir = maybe({spec.volumes[0].mountPath + "/my logs"});
        spec.boardImage = maybe({"tensorflow/tensorflow:2.20.0"});
        if (random.below(4) == 0) {
            spec.logDir = random.oneOf({"s3://logs/my run", "gs://logs"});
            spec.bucket = {maybe({"bucket-login"}), maybe({"https://s3.example"})};
        }
    }
    for (int count = random.below(3); count > 0; --count)
        spec.ports.append({maybe({QString::number(30000 + count)}), QString::number(8000 + count)});
    spec.serviceType = static_cast<ServiceType>(spec.ports.isEmpty() ? 0 : random.below(5));
    if (random.flip())
        spec.extras = randomExtras(random);
    return spec;
}

} // namespace gpuperch::test
