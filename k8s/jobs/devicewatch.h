#pragma once

#include "k8s/cache/watchgroup.h"
#include "k8s/rows/devicecount.h"

namespace gpuperch::k8s {

/// Keeps the DeviceClaims of a scope up to date. A JobIndex owns it while a row uses DRA, on the worker's thread.
class DeviceWatch
{
public:
    DeviceWatch(Cache &cache, const QString &nameSpace, std::function<void()> onChange);

    [[nodiscard]] bool isLoading() const { return m_isLoading; }
    [[nodiscard]] const DeviceClaims &claims() const { return m_claims; }

private:
    void open(const QString &nameSpace);
    void rebuild();

    const std::function<void()> m_onChange;
    WatchGroup m_watches;
    QList<const Store<DeviceClaimRecord> *> m_stores;
    DeviceClaims m_claims;
    bool m_isLoading = true;
    QObject m_requests;
};

} // namespace gpuperch::k8s
