#include "k8s/creation/addons.h"

#include "k8s/manifests/admission.h"
#include "k8s/objects/devicerecords.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/queuerecords.h"

namespace gpuperch::k8s {

namespace {

// A user of one namespace may not read its labels, and a policy can apply without any. So the server is asked.
void tryPod(Gathering &gathering, bool hasGpu, bool isRestricted)
{
    const auto take = [=](Gathering &into, const Result<Reply> &reply) {
        if (reply) {
            (hasGpu ? into.kube.admitted.withGpu : into.kube.admitted.plain) = valueAt(reply->json(), "spec");
        } else if (!isRestricted && reply.error().message.contains(R"(violates PodSecurity "restricted)"_L1)) {
            into.facts.demandsRestrictedPods = true;
            tryPod(into, hasGpu, true);
        }
    };
    gathering.reader.dryRun(resource::pods.path(gathering.nameSpace), probePod(hasGpu, isRestricted), gathering.owner,
                            gathering.part<Reply>(take, true));
}

void askAboutPodGroups(Gathering &gathering, QLatin1StringView group)
{
    Json question = Json::object();
    setAt(question, "spec.resourceAttributes",
          {{"namespace", gathering.nameSpace}, {"verb", "create"}, {"group", group}, {"resource", "podgroups"}});
    const auto take = [group](Gathering &into, const Json &answer) {
        if (asBool(valueAt(answer, "status.allowed")))
            into.kube.podGroupApis.append(group);
    };
    if (gathering.kube.apiVersions.contains(group))
        gathering.reader.review(resource::accessReviews, question, gathering.owner, gathering.whenReadable(take, true));
}

bool offersPlainGpus(const Json &node)
{
    const Json &amounts = objectAt(node, "status.capacity");
    return std::ranges::any_of(keysOf(amounts), [&amounts](const QString &name) {
        return isAcceleratorResource(name) && memberOf(amounts, name) != "0";
    });
}

void readDeviceClasses(Gathering &gathering, const Json &list)
{
    bool servesPlainRequests = false;
    for (const Json &each : objectsAt(list, "items")) {
        if (!nameIn(each).startsWith("gpu."_L1))
            continue;
        gathering.kube.deviceClasses.append(nameIn(each));
        servesPlainRequests |= !textAt(each, "spec.extendedResourceName").isEmpty();
    }
    if (gathering.kube.deviceClasses.size() != 1 || servesPlainRequests)
        return;
    gathering.get(resource::nodes.path(), [](Gathering &into, const Json &nodes) {
        if (std::ranges::none_of(arrayAt(nodes, "items"), offersPlainGpus))
            into.kube.onlyDeviceClass = into.kube.deviceClasses.first();
    });
}

void readGroups(Gathering &gathering, const Json &list)
{
    KubeFacts &kube = gathering.kube;
    for (const Json &group : objectsAt(list, "groups")) {
        kube.apiGroups.append(textAt(group, "name"));
        kube.apiVersions.insert(textAt(group, "name"), textAt(group, "preferredVersion.groupVersion"));
    }
    gathering.facts.assignsUserIds |= kube.apiGroups.contains(u"security.openshift.io");
    // Few users may read the cluster autoscaler's status, but all can see its API group, where it has one.
    if (kube.apiGroups.contains(u"autoscaling.x-k8s.io"))
        gathering.facts.autoscaler = Tr::tr("the cluster autoscaler");
    if (kube.apiGroups.contains(u"karpenter.sh"))
        gathering.facts.autoscaler = u"Karpenter"_s;

    gathering.getOptional(kueueGroup, "localqueues", gathering.nameSpace,
                          [](Gathering &into, const Json &queues) { into.kube.kueueQueues = itemNamesIn(queues); });
    // The group's other kinds have other versions, one of which may be the preferred.
    if (kube.apiGroups.contains(kaiGroup))
        gathering.get(Resource{"Queue", "scheduling.run.ai/v2", "queues"}.path(),
                      [](Gathering &into, const Json &queues) { into.kube.kaiQueues = itemNamesIn(queues); });
    gathering.getOptional(deviceGroup, "deviceclasses", {}, readDeviceClasses);
    for (const QLatin1StringView group : {volcanoGroup, coschedulingGroup})
        askAboutPodGroups(gathering, group);
}

} // namespace

void gatherAddOns(Gathering &into)
{
    into.get(u"/apis"_s, readGroups);
    into.get(resource::configMaps.path(u"kube-system"_s, u"cluster-autoscaler-status"_s),
             [](Gathering &gathering, const Json &) { gathering.facts.autoscaler = Tr::tr("the cluster autoscaler"); });
    into.get(Resource{"LimitRange", "v1", "limitranges"}.path(into.nameSpace),
             [](Gathering &gathering, const Json &list) {
                 for (const Json &range : objectsAt(list, "items"))
                     gathering.kube.limits += objectsAt(range, "spec.limits");
             });
    for (const bool hasGpu : {false, true})
        tryPod(into, hasGpu, false);
}

} // namespace gpuperch::k8s
