#include "k8s/cache/watchgroup.h"

namespace gpuperch::k8s {

WatchGroup::WatchGroup(Cache &cache, std::chrono::milliseconds pause, std::function<void()> reconsider)
    : m_cache(cache), m_pause(pause)
{
    m_soon.setSingleShot(true);
    m_soon.callOnTimeout(std::move(reconsider));
}

void WatchGroup::touch()
{
    if (!m_soon.isActive())
        m_soon.start(m_pause);
}

void WatchGroup::refresh()
{
    for (const std::shared_ptr<StoreBase> &store : m_stores)
        store->refresh();
}

void WatchGroup::hold(const std::shared_ptr<StoreBase> &store)
{
    m_stores.push_back(store);
    QObject::connect(store.get(), &StoreBase::recordChanged, &m_soon, [this] { touch(); });
    QObject::connect(store.get(), &StoreBase::statusChanged, &m_soon, [this] { m_soon.start(0); });
    // A store that others have filled may not change for a long time.
    if (store->status().state != FeedStatus::Loading)
        m_soon.start(0);
}

void ViewPublisher::start()
{
    constexpr std::chrono::milliseconds pause(150);
    m_makeView = m_setUp(m_watches.emplace(m_cache, pause, [this] { emit published(m_makeView()); }));
}

} // namespace gpuperch::k8s
