#pragma once

#include "k8s/api/apireader.h"
#include "k8s/cache/informer.h"
#include "k8s/cache/relayedstore.h"

#include <map>
#include <typeindex>

namespace gpuperch::k8s {

/// All that is being watched on one cluster. There is one watch for each collection, however many stores read it, and
/// one store for each type of record in it. Both end with their last user. Objects are decoded on the worker's thread.
///
/// It can only read. It must outlive the stores that it returns.
class Cache
{
public:
    enum class Freshness {
        Shared,   ///< The records may be there already, and as late as a watch can be.
        ListedNow ///< The store has a watch of its own. Use this to decide on something that cannot be undone.
    };

    explicit Cache(ApiReader &reader) : m_reader(reader) {}

    [[nodiscard]] ApiReader &reader() const { return m_reader; }
    [[nodiscard]] Worker &worker() { return m_worker; }

    /// Returns the records of the collection at `path`, for use on the calling thread.
    template <typename Record>
    [[nodiscard]] std::shared_ptr<Store<Record>> store(const QString &path, Freshness freshness = Freshness::Shared)
    {
        if (!m_worker.isCurrentThread())
            return std::make_shared<RelayedStore<Record>>(m_worker,
                                                          [=, this] { return store<Record>(path, freshness); });
        if (freshness == Freshness::ListedNow)
            return std::make_shared<Informer<Record>>(std::make_shared<ListWatch>(m_reader, path));
        const std::shared_ptr<ListWatch> watch = watchOf(path);
        std::weak_ptr<StoreBase> &known = m_collections[path].stores[typeid(Record)];
        if (const std::shared_ptr<StoreBase> shared = known.lock())
            return std::static_pointer_cast<Store<Record>>(shared);
        const auto made = std::make_shared<Informer<Record>>(watch);
        known = made;
        return made;
    }

    /// Returns whether the collection at `path` is being watched, and is not failing. Call it on the worker's thread.
    [[nodiscard]] bool isWatching(const QString &path) const;

private:
    struct Collection
    {
        std::weak_ptr<ListWatch> watch;
        std::map<std::type_index, std::weak_ptr<StoreBase>> stores;
    };

    [[nodiscard]] std::shared_ptr<ListWatch> watchOf(const QString &path);

    ApiReader &m_reader;
    std::map<QString, Collection> m_collections; ///< By path. Only the worker's thread uses it.
    Worker m_worker;                             ///< It is declared last, so that its thread ends first.
};

} // namespace gpuperch::k8s
