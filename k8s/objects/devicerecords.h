#pragma once

#include "base/text.h"
#include "k8s/api/jsonview.h"
#include "models/domain/nodefit.h"

namespace gpuperch::k8s {

// What is kept of the objects of Dynamic Resource Allocation (DRA). Only accelerators are of interest.

inline constexpr auto deviceGroup = "resource.k8s.io"_L1;

/// Returns whether the name of a driver or a DeviceClass says that its devices are accelerators.
[[nodiscard]] bool namesAccelerators(const QString &name);
/// Returns the DeviceClaimRecord::key of a ResourceClaimTemplate.
[[nodiscard]] QString claimTemplateKey(const QString &nameSpace, const QString &name);
[[nodiscard]] bool isClaimTemplateKey(const QString &key);

struct Device
{
    QString key;      ///< Its driver, pool and name.
    QString resource; ///< See draPrefix.
    QString model;
    QStringList counterSets; ///< It overlaps with the other devices of its pool that draw on these.
    bool isTainted = false;
    bool isLayout = false; ///< It is one of several ways to use a card that is listed too.

    bool operator==(const Device &) const = default;
};

/// A ResourceSlice: some of the devices of a pool.
struct DeviceSliceRecord
{
    QString uid;
    QString node;
    QString pool; ///< With its driver.
    qint64 generation = 0;
    QList<Device> devices;

    [[nodiscard]] static DeviceSliceRecord decode(const JsonView &slice);
    bool operator==(const DeviceSliceRecord &) const = default;
};

/// A ResourceClaim or a ResourceClaimTemplate.
struct DeviceClaimRecord
{
    QString uid;
    QString key; ///< A claimTemplateKey(), or a claim's namespace and name.
    Amounts requests;
    bool isPlain = true; ///< It asks only for numbers of accelerators, so `requests` says all.
    QStringList devices; ///< The Device::key of each accelerator that it has been given.
    QStringList podUids; ///< The pods that have reserved it.

    [[nodiscard]] static DeviceClaimRecord decode(const JsonView &claim);
    bool operator==(const DeviceClaimRecord &) const = default;
};

struct DeviceClassRecord
{
    QString uid;
    QString name;
    QString extendedResource; ///< The plain resource name under which pods can also ask for its devices.

    [[nodiscard]] static DeviceClassRecord decode(const JsonView &object);
    bool operator==(const DeviceClassRecord &) const = default;
};

} // namespace gpuperch::k8s
