#include "k8s/cache/cache.h"

#include "base/logging.h"

namespace gpuperch::k8s {

bool Cache::isWatching(const QString &path) const
{
    const auto found = m_collections.find(path);
    const std::shared_ptr<ListWatch> watch = found == m_collections.end() ? nullptr : found->second.watch.lock();
    return watch && !watch->isFailing();
}

std::shared_ptr<ListWatch> Cache::watchOf(const QString &path)
{
    // A failing watch is left to those who have it. A newcomer would take its old error or its old records for an
    // answer.
    if (std::shared_ptr<ListWatch> known = m_collections[path].watch.lock(); known && !known->isFailing())
        return known;
    auto watch = std::make_shared<ListWatch>(m_reader, path);
    m_collections[path] = {watch};
    qCDebug(lcCache) << "Watching" << path << "- collections watched:" << m_collections.size();
    QObject::connect(watch.get(), &QObject::destroyed, [this, path] {
        if (const auto found = m_collections.find(path); found != m_collections.end() && found->second.watch.expired())
            m_collections.erase(found);
        qCDebug(lcCache) << "No longer watching" << path;
    });
    return watch;
}

} // namespace gpuperch::k8s
