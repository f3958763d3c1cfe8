#include "k8s/manifests/admission.h"

#include "k8s/api/resource.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"

namespace gpuperch::k8s {

namespace {

constexpr auto probeContainer = "gpuperch-trial"_L1;
constexpr auto probeGpu = "nvidia.com/gpu"_L1;

Json tolerationOfResource(const QString &resource)
{
    return {{"key", resource}, {"operator", "Exists"}, {"effect", "NoSchedule"}};
}

// A container's limit stands for its request before any default does.
void addDefaultRequests(Json &container, const Json &defaults)
{
    for (const QString &name : keysOf(defaults)) {
        if (!name.contains(u'/') && !hasMember(objectAt(container, "resources.requests"), name)
            && !hasMember(objectAt(container, "resources.limits"), name))
            mergeAt(container, "resources.requests", {{name, memberOf(defaults, name)}});
    }
}

void addTolerations(Json &pod, const Json &reply, const AdmittedPods &admitted)
{
    // Managed clusters let a pod tolerate the taint that is named after each device that it asks for.
    const Json byResource = tolerationOfResource(probeGpu);
    const bool followsResources = objectsAt(admitted.withGpu, "tolerations").contains(byResource)
                                  && !objectsAt(admitted.plain, "tolerations").contains(byResource);
    for (const Json &toleration : objectsAt(reply, "tolerations")) {
        if (!followsResources || toleration != byResource)
            appendAt(pod, "spec.tolerations", {toleration});
    }
    for (const Json &container : followsResources ? objectsAt(pod, "spec.containers") : QList<Json>()) {
        for (const QString &name : keysOf(objectAt(container, "resources.limits")).filter(u"/"))
            appendAt(pod, "spec.tolerations", {tolerationOfResource(name)});
    }
}

} // namespace

Json probePod(bool hasGpu, bool isRestricted)
{
    Json container{{"name", probeContainer}, {"image", SiteDefaults().filesImage}};
    if (hasGpu)
        setAt(container, "resources.limits", {{probeGpu, "1"}});
    if (isRestricted)
        container["securityContext"] = {{"allowPrivilegeEscalation", false},
                                        {"runAsNonRoot", true},
                                        {"capabilities", Json{{"drop", JsonArray{"ALL"}}}},
                                        {"seccompProfile", Json{{"type", "RuntimeDefault"}}}};
    const Json job = resource::jobs.object({{"metadata", Json{{"name", probeContainer}}}});
    return resource::pods.object(
        {{"metadata", Json{{"generateName", "gpuperch-trial-"}, {"ownerReferences", JsonArray{trialOwnerOf(job)}}}},
         {"spec", Json{{"restartPolicy", "Never"}, {"containers", JsonArray{container}}}}});
}

Json trialOwnerOf(const Json &workload)
{
    Json reference = picked(workload, {"apiVersion", "kind"});
    overlay(reference, {{"name", asText(valueAt(workload, "metadata.name"), probeContainer)},
                        {"uid", "00000000-0000-0000-0000-000000000000"},
                        {"controller", true}});
    return reference;
}

void applyAdmission(Json &pod, const AdmittedPods &admitted)
{
    const Json &reply = asksForGpus(pod) && !admitted.withGpu.is_null() ? admitted.withGpu : admitted.plain;
    addTolerations(pod, reply, admitted);
    mergeAt(pod, "spec.nodeSelector", objectAt(reply, "nodeSelector"));
    const auto isProbe = [](const Json &container) { return textAt(container, "name") == probeContainer; };
    const JsonArray &mains = arrayAt(reply, "containers");
    const auto probe = std::ranges::find_if(mains, isProbe);
    if (probe == mains.end())
        return;
    for (const char *list : {"containers", "initContainers"}) {
        JsonArray containers = arrayAt(pod["spec"], list);
        for (Json &container : containers)
            addDefaultRequests(container, objectAt(*probe, "resources.requests"));
        std::ranges::remove_copy_if(arrayAt(reply, list), std::back_inserter(containers), isProbe);
        pod["spec"][list] = containers;
    }
}

QString meshIn(const AdmittedPods &admitted)
{
    for (const Json &container :
         objectsAt(admitted.plain, "containers") + objectsAt(admitted.plain, "initContainers")) {
        if (const QString name = textAt(container, "name"); name == u"istio-proxy" || name == u"linkerd-proxy")
            return name == u"istio-proxy" ? u"Istio"_s : u"Linkerd"_s;
    }
    return {};
}

} // namespace gpuperch::k8s
