#pragma once

#include "k8s/api/apireader.h"
#include "k8s/cache/informer.h"
#include "k8s/cache/relayedstore.h"

#include <map>
#include <typeindex>

namespace gpuperch::k8s {

/// Holds the watches and stores of one cluster. There is one watch for each collection, however many stores read it,
/// and one store for each type of record in it. Both end with their last user. Objects are decoded on the worker's
/// thread.
///
/// It can only read. The cluster owns it. `reader` must outlive it, and it must outlive the stores that it returns.
class Cache
{
public:
    explicit Cache(ApiReader &reader) : m_reader(reader) {}

    [[nodiscard]] ApiReader &reader() const { return m_reader; }
    [[nodiscard]] Worker &worker() { return m_worker; }

    /// Returns the store of the collection at `path`, for use on the calling thread. It may have records already.
    template <typename Record>
    [[nodiscard]] std::shared_ptr<Store<Record>> store(const QString &path)
    {
        if (!m_worker.isCurrentThread())
            return std::make_shared<RelayedStore<Record>>(m_worker, [this, path] { return store<Record>(path); });
        const StoreKey key{path, typeid(Record)};
        if (const auto found = m_stores.find(key); found != m_stores.end())
            return std::static_pointer_cast<Store<Record>>(found->second.lock());
        auto made = std::make_shared<Informer<Record>>(watchOf(path));
        remember(key, made);
        return made;
    }

private:
    using StoreKey = std::pair<QString, std::type_index>;

    [[nodiscard]] std::shared_ptr<ListWatch> watchOf(const QString &path);
    void remember(const StoreKey &key, const std::shared_ptr<StoreBase> &store);

    ApiReader &m_reader;
    // Only the worker's thread uses these two, so the worker is declared after them and ends first.
    std::map<QString, std::weak_ptr<ListWatch>> m_watches;
    std::map<StoreKey, std::weak_ptr<StoreBase>> m_stores;
    Worker m_worker;
};

} // namespace gpuperch::k8s
