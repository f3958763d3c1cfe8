#include "k8s/classes/seatmanifests.h"

#include "base/quantity.h"
#include "k8s/classes/classrecord.h"
#include "k8s/manifests/podvolumes.h"
#include "k8s/objects/devicerecords.h"
#include "k8s/objects/kinds.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podrequest.h"
#include "k8s/objects/records.h"

namespace gpuperch::k8s {

namespace {

constexpr auto seatClaimName = "work"_L1;
constexpr auto usualGpuKind = "nvidia.com/gpu"_L1;

QString quotaKeyOf(const QString &kind)
{
    if (kind.startsWith(draPrefix))
        return kind.mid(draPrefix.size()) + ".deviceclass.resource.k8s.io/devices"_L1;
    return "requests."_L1 + kind;
}

Json roleRule(const char *group, const QString &resources, const QString &verbs)
{
    return {{"apiGroups", JsonArray{Json(group)}},
            {"resources", jsonArrayOf(resources.split(u' '))},
            {"verbs", jsonArrayOf(verbs.split(u' '))}};
}

Json classPolicyMetadata(const Json &home)
{
    const Json owner{
        {"apiVersion", "v1"}, {"kind", "Namespace"}, {"name", nameIn(home)}, {"uid", textAt(home, "metadata.uid")}};
    return {{"name", QString("gpuperch-"_L1 + nameIn(home))}, {"ownerReferences", JsonArray{owner}}};
}

} // namespace

Json seatClaim(const ClassSettings &settings, const QString &nameSpace)
{
    return claimManifest(
        nameSpace, seatClaimName,
        {.kind = Volume::NewClaim, .size = settings.volumeSize, .storageClass = settings.storageClass});
}

Json seatQuota(const ClassSettings &settings, const GpuKinds &kinds, const QString &nameSpace)
{
    // The second half of the storage is for claims that they make themselves.
    const double mebibytes = Quantity::parse(settings.volumeSize).value_or(Quantity()).toDouble() / 1024 / 1024;
    Json hard{{"services.nodeports", "0"},
              {"services.loadbalancers", "0"},
              {"requests.storage", u"%1Mi"_s.arg(2 * static_cast<qint64>(std::ceil(mebibytes)))}};
    for (const QString &kind : kinds.withheld)
        setMember(hard, quotaKeyOf(kind), "0");
    for (const QString &kind : kinds.granted)
        setMember(hard, quotaKeyOf(kind), QString::number(settings.gpus));
    return seatResource::quotas.object(
        {{"metadata", ourMetadata(nameSpace, seatObjectName)}, {"spec", Json{{"hard", hard}}}});
}

// A TensorBoard asks for no login. Operators and monitoring, which are in no class, can still reach the pods.
Json seatNetworkPolicy(const QString &nameSpace)
{
    const Json everyPod{{"podSelector", Json::object()}};
    Json outsideClasses = Json::object();
    setAt(outsideClasses, "namespaceSelector.matchExpressions",
          JsonArray{Json{{"key", label::className}, {"operator", "DoesNotExist"}}});
    Json spec = everyPod;
    spec["policyTypes"] = jsonArrayOf({u"Ingress"_s});
    spec["ingress"].push_back(Json{{"from", JsonArray{everyPod, outsideClasses}}});
    return seatResource::networkPolicies.object({{"metadata", ourMetadata(nameSpace, seatObjectName)}, {"spec", spec}});
}

Json seatSiteDefaults(const GpuKinds &kinds, const QString &nameSpace)
{
    // The site's service account does not exist in this namespace, and the empty value withdraws it.
    Json data{{"version", "1"}, {"ownClaim", seatClaimName}, {"serviceAccount", ""}};
    setMember(data, "gpuResource", onlyIf(kinds.granted.first() != usualGpuKind, kinds.granted.first()));
    return resource::configMaps.object({{"metadata", ourMetadata(nameSpace, u"gpuperch"_s)}, {"data", data}});
}

// This is the user's Role of docs/access.md without Ingresses, with which a student could take over a site's host name.
Json seatRole(const QString &nameSpace)
{
    const QString read = u"get list watch"_s;
    JsonArray rules;
    for (const WorkloadKind &kind : workloadKinds()) {
        const auto verbs = &kind == &statefulSetKind() ? " delete"_L1
                           : &kind == &podKind()       ? " create delete"_L1
                                                       : " create patch delete"_L1;
        rules.push_back(roleRule(kind.group, QString::fromLatin1(kind.plural), read + verbs));
    }
    Json siteDefaults = roleRule("", u"configmaps"_s, u"get"_s);
    siteDefaults["resourceNames"] = jsonArrayOf({u"gpuperch"_s});
    rules.insert(rules.end(),
                 {siteDefaults, roleRule("", u"services"_s, read + " create delete"_L1),
                  roleRule("", u"persistentvolumeclaims"_s, read + " create patch delete"_L1),
                  roleRule("", u"pods/portforward pods/exec pods/attach secrets"_s, u"get create"_s),
                  roleRule("", u"pods/log"_s, u"get"_s), roleRule("", u"events resourcequotas limitranges"_s, read),
                  roleRule("kueue.x-k8s.io", u"localqueues workloads"_s, read),
                  roleRule("scheduling.volcano.sh", u"podgroups"_s, read + " create"_L1),
                  roleRule("scheduling.x-k8s.io", u"podgroups"_s, read + " create"_L1),
                  roleRule("resource.k8s.io", u"resourceclaims resourceclaimtemplates"_s, read + " create"_L1)});
    return seatResource::roles.object({{"metadata", ourMetadata(nameSpace, seatObjectName)}, {"rules", rules}});
}

Json seatRoleBinding(const QString &className, const Seat &seat)
{
    const Json subject{{"kind", seatResource::accounts.kind},
                       {"name", accountNameOf(className, seat)},
                       {"namespace", homeNamespaceOf(className)}};
    return seatResource::roleBindings.object(
        {{"metadata", ourMetadata(seat.nameSpace, seatObjectName)},
         {"roleRef", Json{{"apiGroup", "rbac.authorization.k8s.io"}, {"kind", "Role"}, {"name", seatObjectName}}},
         {"subjects", JsonArray{subject}}});
}

// It is not in the student's namespace, where creating a Secret or a pod would get them a token that does not expire.
Json seatAccount(const QString &className, const Seat &seat)
{
    return seatResource::accounts.object(
        {{"metadata", ourMetadata(homeNamespaceOf(className), accountNameOf(className, seat))},
         {"automountServiceAccountToken", false}});
}

Json classPolicy(const Json &home, const QByteArray &priorityClasses)
{
    // The students' volumes may all be folders of one share, which a pod could otherwise mount by its address.
    const Json volumes{{"expression", "!has(object.spec.volumes) || object.spec.volumes.all(v, "
                                      "has(v.persistentVolumeClaim) || has(v.ephemeral) || has(v.emptyDir) || "
                                      "has(v.configMap) || has(v.secret) || has(v.projected) || has(v.downwardAPI))"},
                       {"message", "In a class, a pod may mount only your own volumes, and no share by its address."},
                       {"reason", "Forbidden"}};
    // KAI and Run:ai give out parts of GPUs for these annotations, which no quota counts.
    const Json fractions{{"expression",
                          "!has(object.metadata.annotations) || "
                          "!object.metadata.annotations.exists(key, key in ['gpu-fraction', 'gpu-memory'])"},
                         {"message", "In a class, a pod may ask only for whole GPUs."},
                         {"reason", "Forbidden"}};
    qint64 usualPriority = 0;
    for (const Json &each : objectsAt(parseJson(priorityClasses), "items"))
        usualPriority = asBool(valueAt(each, "globalDefault")) ? asInteger(valueAt(each, "value")) : usualPriority;
    const Json priority{
        {"expression", u"!has(object.spec.priority) || object.spec.priority <= %1"_s.arg(usualPriority)},
        {"message", "In a class, a pod may not have a raised priority, which would stop other people's."},
        {"reason", "Forbidden"}};
    const Json newPods{{"apiGroups", JsonArray{Json("")}},
                       {"apiVersions", JsonArray{Json("v1")}},
                       {"operations", JsonArray{Json("CREATE")}},
                       {"resources", JsonArray{Json("pods")}}};
    Json spec{{"validations", JsonArray{volumes, fractions, priority}}};
    setAt(spec, "matchConstraints.resourceRules", JsonArray{newPods});
    return seatResource::policies.object({{"metadata", classPolicyMetadata(home)}, {"spec", spec}});
}

Json classPolicyBinding(const QString &className, const Json &home)
{
    const Json metadata = classPolicyMetadata(home);
    Json spec{{"policyName", textAt(metadata, "name")}, {"validationActions", JsonArray{Json("Deny")}}};
    mergeAt(spec, "matchResources.namespaceSelector.matchLabels", {{label::className, className}});
    return seatResource::policyBindings.object({{"metadata", metadata}, {"spec", spec}});
}

GpuKinds gpuKindsIn(const QByteArray &nodes, const QByteArray &deviceClasses, const QString &siteResource)
{
    Amounts offered;
    JsonParser parser;
    for (const JsonView &node : parser.parse(nodes)["items"].items())
        addTo(offered, amountsOf(node["status"]["allocatable"]));
    // A pool that has scaled to nothing may bring the usual kind later.
    QStringList all{usualGpuKind};
    QString commonest;
    for (const auto [name, amount] : offered.asKeyValueRange()) {
        if (isAcceleratorResource(name) || (name.contains(u'/') && name.contains(u"gpu", Qt::CaseInsensitive)))
            all.append(name);
        const auto rank = [&offered](const QString &kind) {
            return std::pair(isGpuResource(kind), offered.value(kind));
        };
        if (isAcceleratorResource(name) && amount > 0 && rank(name) > rank(commonest))
            commonest = name;
    }
    const std::vector<DeviceClassRecord> classes = decodeList<DeviceClassRecord>(deviceClasses);
    for (const DeviceClassRecord &each : classes) {
        if (namesAccelerators(each.name))
            all.append(draPrefix + each.name);
        if (commonest.isEmpty() && each.name.startsWith("gpu."_L1))
            commonest = each.extendedResource.isEmpty() ? QString(draPrefix + each.name) : each.extendedResource;
    }
    const bool isUsual = commonest.isEmpty() || offered.value(usualGpuKind) > 0;
    QStringList granted{!siteResource.isEmpty() ? siteResource : isUsual ? QString(usualGpuKind) : commonest};
    for (const DeviceClassRecord &each : classes) {
        if (each.extendedResource == granted.first())
            granted.append(draPrefix + each.name);
    }
    all.removeDuplicates();
    all.removeIf([&granted](const QString &name) { return granted.contains(name); });
    return {granted, all};
}

} // namespace gpuperch::k8s
