#include "k8s/manifests/deviceclaims.h"

#include "k8s/manifests/original.h"
#include "k8s/objects/devicerecords.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"

namespace gpuperch::k8s {

namespace {

constexpr auto ownClaimName = "gpuperch-gpus"_L1;

void removeOwnClaim(Json &holder, const char *path)
{
    JsonArray claims = arrayAt(holder, path);
    std::erase_if(claims, [](const Json &claim) { return textAt(claim, "name") == ownClaimName; });
    claims.empty() ? removeAt(holder, path) : setAt(holder, path, claims);
}

QString claimTemplateName(const QString &jobName, const QString &count)
{
    return jobName + "-gpus-"_L1 + count;
}

} // namespace

void claimDevices(Json &workload, const QString &jobName)
{
    editTemplates(workload, [&jobName](Json &pod) {
        Json container = mainContainerIn(pod);
        const QStringList names = keysOf(objectAt(container, "resources.limits"));
        const auto name = std::ranges::find_if(names, [](const QString &each) { return each.startsWith(draPrefix); });
        if (name == names.end())
            return;
        const QString count = scalarText(takeMember(container["resources"]["limits"], *name));
        appendAt(container, "resources.claims", {Json{{"name", ownClaimName}}});
        setMainContainer(pod, container);
        appendAt(pod, "spec.resourceClaims",
                 {Json{{"name", ownClaimName}, {"resourceClaimTemplateName", claimTemplateName(jobName, count)}}});
        mergeAt(pod, "metadata.annotations",
                {{annotation::devices, QString(name->mid(draPrefix.size()) + u'=' + count)}});
    });
}

void unclaimDevices(Json &pod)
{
    const QString devices = annotationOf(pod, annotation::devices);
    if (devices.isEmpty())
        return;
    takeMember(pod["metadata"]["annotations"], annotation::devices);
    removeOwnClaim(pod, "spec.resourceClaims");
    Json container = mainContainerIn(pod);
    removeOwnClaim(container, "resources.claims");
    mergeAt(container, "resources.limits",
            {{QString(draPrefix + devices.section(u'=', 0, 0)), devices.section(u'=', 1)}});
    setMainContainer(pod, container);
}

QList<Json> claimTemplatesFor(const Json &lead, const QList<Json> &workloads, const KubeFacts &facts)
{
    const QString version = facts.apiVersions.value(deviceGroup, deviceGroup + "/v1"_L1);
    QList<Json> templates;
    for (const Json &workload : workloads) {
        for (const Json &pod : podTemplatesOf(workload)) {
            const QString devices = annotationOf(pod, annotation::devices);
            const QString count = devices.section(u'=', 1);
            const Json exactly{{"deviceClassName", devices.section(u'=', 0, 0)}, {"count", count.toInt()}};
            Json request = version.endsWith("v1beta1"_L1) ? exactly : Json{{"exactly", exactly}};
            request["name"] = "gpus";
            Json model{{"apiVersion", version},
                       {"kind", "ResourceClaimTemplate"},
                       {"metadata", dependentMetadata(lead, claimTemplateName(nameIn(lead), count))}};
            setAt(model, "spec.spec.devices.requests", JsonArray{request});
            if (!devices.isEmpty() && !templates.contains(model))
                templates.append(model);
        }
    }
    return templates;
}

} // namespace gpuperch::k8s
