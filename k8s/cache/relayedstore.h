#pragma once

#include "k8s/cache/store.h"
#include "k8s/cache/worker.h"

namespace gpuperch::k8s {

/// A copy, on another thread, of a Store on the worker's thread. It receives decoded records in batches, so that its
/// records and its status are always consistent. The callers of Cache::store() own it.
template <typename Record>
class RelayedStore final : public Store<Record>
{
public:
    /// Returns the store to follow. It is called on the worker's thread.
    using Source = std::function<std::shared_ptr<Store<Record>>()>;

    RelayedStore(Worker &worker, Source source)
    {
        auto sender = std::make_unique<Sender>(std::move(source));
        m_sender = sender.get();
        worker.run<Batch>(std::move(sender), this, [this](const Batch &batch) {
            for (const auto &[uid, record] : batch.changes)
                record ? this->insert(*record) : this->erase(uid);
            this->setStatus(batch.status);
        });
    }

    void refresh() override
    {
        QMetaObject::invokeMethod(m_sender, [sender = m_sender] { sender->refresh(); });
    }

private:
    struct Batch
    {
        std::vector<std::pair<QString, std::optional<Record>>> changes; ///< By uid; without a record if it has gone.
        FeedStatus status;
    };

    class Sender final : public Publisher
    {
    public:
        explicit Sender(Source source) : m_source(std::move(source)) {}

        void start() override
        {
            m_store = m_source();
            m_store->observe(this, [this](const Record *before, const Record *after) {
                m_batch.changes.emplace_back((after ? after : before)->uid,
                                             after ? std::optional(*after) : std::nullopt);
                sendSoon();
            });
            connect(m_store.get(), &StoreBase::statusChanged, this, [this] { sendSoon(); });
            sendSoon();
        }

        void refresh() { m_store->refresh(); }

    private:
        void sendSoon()
        {
            if (std::exchange(m_isSending, true))
                return;
            QMetaObject::invokeMethod(
                this,
                [this] {
                    m_isSending = false;
                    m_batch.status = m_store->status();
                    emit published(std::exchange(m_batch, {}));
                },
                Qt::QueuedConnection);
        }

        const Source m_source;
        std::shared_ptr<Store<Record>> m_store;
        Batch m_batch;
        bool m_isSending = false;
    };

    Sender *m_sender = nullptr; ///< It lives for as long as this object does.
};

} // namespace gpuperch::k8s
