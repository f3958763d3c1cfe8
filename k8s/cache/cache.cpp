#include "k8s/cache/cache.h"

#include "base/logging.h"

namespace gpuperch::k8s {

std::shared_ptr<ListWatch> Cache::watchOf(const QString &path)
{
    if (const auto found = m_watches.find(path); found != m_watches.end())
        return found->second.lock();
    auto watch = std::make_shared<ListWatch>(m_reader, path);
    m_watches.emplace(path, watch);
    qCDebug(lcCache) << "Watching" << path << "- watches open:" << m_watches.size();
    QObject::connect(watch.get(), &QObject::destroyed, [this, path] {
        m_watches.erase(path);
        qCDebug(lcCache) << "No longer watching" << path << "- watches open:" << m_watches.size();
    });
    return watch;
}

void Cache::remember(const StoreKey &key, const std::shared_ptr<StoreBase> &store)
{
    m_stores.emplace(key, store);
    QObject::connect(store.get(), &QObject::destroyed, [this, key] { m_stores.erase(key); });
}

} // namespace gpuperch::k8s
