#pragma once

#include "k8s/cache/cache.h"

#include <QTimer>

namespace gpuperch::k8s {

/// Holds the stores that one result is computed from, and calls `reconsider` soon after any of them changes. It works
/// on the thread that created it. `cache` must outlive it.
class WatchGroup
{
public:
    /// `pause` is how long changes are gathered before `reconsider` is called. A store's change of status, such as
    /// the end of its loading, does not wait for that.
    WatchGroup(Cache &cache, std::chrono::milliseconds pause, std::function<void()> reconsider);

    /// Adds the collection at `path` and returns its store, which is valid for as long as this group is.
    template <typename Record>
    const Store<Record> *add(const QString &path)
    {
        const std::shared_ptr<Store<Record>> store = m_cache.store<Record>(path);
        hold(store);
        return store.get();
    }

    /// Schedules a call of `reconsider` although no store has changed.
    void touch();
    /// Refreshes every store; see ListWatch::refresh().
    void refresh();
    [[nodiscard]] const Cache &cache() const { return m_cache; }
    [[nodiscard]] ApiReader &reader() const { return m_cache.reader(); }

private:
    void hold(const std::shared_ptr<StoreBase> &store);

    Cache &m_cache;
    const std::chrono::milliseconds m_pause;
    QTimer m_soon;
    std::vector<std::shared_ptr<StoreBase>> m_stores;
};

/// Recomputes a value from some stores whenever they change, and publishes it. It runs on the worker's thread.
class ViewPublisher final : public Publisher
{
public:
    /// Adds stores to the group, and returns the function that makes the value from them.
    using SetUp = std::function<std::function<std::any()>(WatchGroup &)>;

    ViewPublisher(Cache &cache, SetUp setUp) : m_cache(cache), m_setUp(std::move(setUp)) {}
    void start() override;

private:
    Cache &m_cache;
    const SetUp m_setUp;
    std::optional<WatchGroup> m_watches;
    std::function<std::any()> m_makeView;
};

/// Makes a `Source(WatchGroup &, nameSpace)` on the worker's thread, and hands its view() to `show` after each change,
/// for as long as `owner` lives.
template <typename Source, typename View>
void watchView(Cache &cache, const QString &nameSpace, QObject *owner, std::function<void(const View &)> show)
{
    const auto setUp = [nameSpace](WatchGroup &watches) {
        return [source = std::make_shared<Source>(watches, nameSpace)] { return std::make_any<View>(source->view()); };
    };
    cache.worker().run<View>(std::make_unique<ViewPublisher>(cache, setUp), owner, std::move(show));
}

} // namespace gpuperch::k8s
