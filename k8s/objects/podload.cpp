#include "k8s/objects/podload.h"

#include "k8s/objects/labels.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/records.h"

namespace gpuperch::k8s {

PodLoad podLoadOf(const JsonView &pod)
{
    const JsonView metadata = pod["metadata"];
    const JsonView spec = pod["spec"];
    const QString nameSpace = metadata["namespace"].sharedString();
    const PodNeeds needs = needsOf(spec);
    const bool waits = spec["nodeName"].utf8().empty() && spec["schedulingGates"].items().empty()
                       && !metadata["deletionTimestamp"].exists();
    return {.uid = metadata["uid"].string(),
            .nameSpace = nameSpace,
            .name = metadata["name"].string(),
            .node = spec["nodeName"].sharedString(),
            .nominatedNode = pod["status"]["nominatedNodeName"].string(),
            .viewerOf = metadata["labels"].at(label::viewerOf).string(),
            .claims = claimsOf(spec),
            .requests = needs.requests,
            .gpuFraction = gpuFractionOf(pod),
            .holdsShares = holdsSharedGpus(nameSpace),
            .usesDra = !spec["resourceClaims"].items().empty(),
            .createdAt = metadata["creationTimestamp"].time(),
            .priority = spec["priority"].integer(),
            .needs = waits ? std::optional(needs) : std::nullopt,
            .gpuResource = metadata["annotations"].at(annotation::gpuResource).string(),
            .deviceClaims = deviceClaimsOf(nameSpace, spec),
            .antiAffinities = antiAffinitiesOf(pod)};
}

} // namespace gpuperch::k8s
