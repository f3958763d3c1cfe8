#include "k8s/jobs/devicewatch.h"

#include "k8s/objects/discovery.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

DeviceWatch::DeviceWatch(Cache &cache, const QString &nameSpace, std::function<void()> onChange)
    : m_onChange(std::move(onChange)), m_watches(cache, 100ms, [this] { rebuild(); })
{
    open(nameSpace);
}

void DeviceWatch::open(const QString &nameSpace)
{
    fetchPreferredVersion(m_watches.reader(), deviceGroup, &m_requests, [=, this](const Result<QByteArray> &version) {
        if (!version)
            QTimer::singleShot(5s, &m_requests, [=, this] { open(nameSpace); });
        for (const char *plural : {"resourceclaims", "resourceclaimtemplates"}) {
            if (version && !version->isEmpty())
                m_stores.append(
                    m_watches.add<DeviceClaimRecord>(Resource{"", version->constData(), plural}.path(nameSpace)));
        }
        m_watches.touch();
    });
}

void DeviceWatch::rebuild()
{
    DeviceClaims claims;
    for (const Store<DeviceClaimRecord> *store : std::as_const(m_stores)) {
        if (store->status().state == FeedStatus::Loading)
            return;
        for (const DeviceClaimRecord *claim : store->records())
            claims.add(*claim);
    }
    if (!std::exchange(m_isLoading, false) && claims == m_claims)
        return;
    m_claims = claims;
    m_onChange();
}

} // namespace gpuperch::k8s
