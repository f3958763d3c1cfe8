#include "k8s/objects/devicerecords.h"

namespace gpuperch::k8s {

namespace {

constexpr auto templateMark = "template:"_L1;

QString deviceKey(const JsonView &driver, const JsonView &pool, const JsonView &name)
{
    return driver.string() + u'/' + pool.string() + u'/' + name.string();
}

// Version v1beta1 keeps a device's fields, and a request's, in another place than the later ones.
JsonView innerOr(const JsonView &outer, std::string_view key)
{
    return outer[key].exists() ? outer[key] : outer;
}

Device deviceIn(const JsonView &entry, const JsonView &sliceSpec)
{
    const JsonView fields = innerOr(entry, "basic");
    const auto attribute = [&fields](std::string_view name) { return fields["attributes"][name]["string"].string(); };
    const QString type = attribute("type");
    Device device{.key = deviceKey(sliceSpec["driver"], sliceSpec["pool"]["name"], entry["name"]),
                  .resource = draPrefix + sliceSpec["driver"].string(),
                  .model = attribute("productName")};
    if (type == u"mig")
        device.resource += "/mig-"_L1 + attribute("profile");
    for (const JsonView &use : fields["consumesCounters"].items())
        device.counterSets.append(deviceKey(sliceSpec["driver"], sliceSpec["pool"]["name"], use["counterSet"]));
    device.isTainted = std::ranges::any_of(fields["taints"].items(), [](const JsonView &taint) {
        return taint["effect"].utf8() == "NoSchedule" || taint["effect"].utf8() == "NoExecute";
    });
    device.isLayout = type == u"vfio" || (type == u"mig" && !device.counterSets.isEmpty());
    return device;
}

} // namespace

bool namesAccelerators(const QString &name)
{
    return name.startsWith("gpu."_L1) || name.startsWith("mig."_L1) || name.startsWith("tpu."_L1);
}

QString claimTemplateKey(const QString &nameSpace, const QString &name)
{
    return templateMark + nameSpace + u'/' + name;
}

bool isClaimTemplateKey(const QString &key)
{
    return key.startsWith(templateMark);
}

DeviceSliceRecord DeviceSliceRecord::decode(const JsonView &slice)
{
    const JsonView spec = slice["spec"];
    DeviceSliceRecord record{.uid = slice["metadata"]["uid"].string()};
    if (!namesAccelerators(spec["driver"].string()))
        return record;
    record.node = spec["nodeName"].string();
    record.pool = deviceKey(spec["driver"], spec["pool"]["name"], {});
    record.generation = spec["pool"]["generation"].integer();
    for (const JsonView &entry : spec["devices"].items())
        record.devices.append(deviceIn(entry, spec));
    return record;
}

DeviceClaimRecord DeviceClaimRecord::decode(const JsonView &claim)
{
    const QString nameSpace = claim["metadata"]["namespace"].string();
    const QString name = claim["metadata"]["name"].string();
    const JsonView wanted = innerOr(claim["spec"], "spec")["devices"];
    DeviceClaimRecord record{.uid = claim["metadata"]["uid"].string(),
                             .key = claim["spec"]["spec"].exists() ? claimTemplateKey(nameSpace, name)
                                                                   : nameSpace + u'/' + name,
                             .isPlain = wanted["constraints"].items().empty()};
    for (const JsonView &entry : wanted["requests"].items()) {
        const std::vector<JsonView> choices = entry["firstAvailable"].items();
        const JsonView request = choices.empty() ? innerOr(entry, "exactly") : choices.front();
        const QString deviceClass = request["deviceClassName"].string();
        if (namesAccelerators(deviceClass) && !request["adminAccess"].boolean())
            record.requests[draPrefix + deviceClass] +=
                std::clamp<qint64>(request["count"].integer(1), 0, INT_MAX) * 1000;
        record.isPlain &= isGpuResource(QString(draPrefix + deviceClass)) && namesAccelerators(deviceClass)
                          && choices.empty() && request["selectors"].items().empty()
                          && request["allocationMode"].utf8() != "All" && !request["adminAccess"].boolean();
    }
    for (const JsonView &result : claim["status"]["allocation"]["devices"]["results"].items()) {
        if (namesAccelerators(result["driver"].string()) && !result["adminAccess"].boolean())
            record.devices.append(deviceKey(result["driver"], result["pool"], result["device"]));
    }
    for (const JsonView &user : claim["status"]["reservedFor"].items())
        record.podUids.append(user["uid"].string());
    return record;
}

DeviceClassRecord DeviceClassRecord::decode(const JsonView &object)
{
    return {object["metadata"]["uid"].string(), object["metadata"]["name"].string(),
            object["spec"]["extendedResourceName"].string()};
}

} // namespace gpuperch::k8s
