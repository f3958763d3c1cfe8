#pragma once

#include "k8s/cache/listwatch.h"
#include "k8s/cache/store.h"

namespace gpuperch::k8s {

/// A Store that decodes its records from a ListWatch, on that watch's thread. It keeps the watch alive.
template <typename Record>
class Informer final : public Store<Record>, private ListWatch::Sink
{
public:
    explicit Informer(std::shared_ptr<ListWatch> watch) : m_watch(std::move(watch)) { m_watch->addSink(*this); }
    ~Informer() override { m_watch->removeSink(*this); }
    Q_DISABLE_COPY_MOVE(Informer)

    void refresh() override { m_watch->refresh(); }

private:
    [[nodiscard]] bool readsCompactLists() const override
    {
        return requires { Record::readsCompactLists; };
    }
    void beginList() override { this->beginGeneration(); }
    void endList() override { this->eraseOlderGenerations(); }
    void put(const JsonView &object) override { this->insert(Record::decode(object)); }
    void drop(const JsonView &object) override { this->erase(object["metadata"]["uid"].string()); }
    void takeStatus(const FeedStatus &status) override { this->setStatus(status); }

    const std::shared_ptr<ListWatch> m_watch;
};

} // namespace gpuperch::k8s
