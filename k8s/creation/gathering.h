#pragma once

#include "k8s/api/apireader.h"
#include "k8s/manifests/facts.h"
#include "k8s/objects/sitedefaults.h"

namespace gpuperch::k8s {

/// Collects the answers to requests that run side by side, and reports the facts once the last has come. It works on
/// the thread of `owner`, and each request keeps it alive.
class Gathering : public std::enable_shared_from_this<Gathering>
{
public:
    using Reader = std::function<void(Gathering &, const Json &)>;

    Gathering(ApiReader &reader, QString nameSpace, QObject *owner, Callback<ClusterFacts> done)
        : reader(reader), nameSpace(std::move(nameSpace)), owner(owner), m_done(std::move(done))
    {
    }

    /// Returns the callback for one more request. `take` may start further ones. An error fails the whole, unless it
    /// only says that something is absent or forbidden, or `mayFail` is set.
    template <typename T>
    [[nodiscard]] Callback<T> part(std::function<void(Gathering &, const Result<T> &)> take, bool mayFail = false)
    {
        ++m_outstanding;
        return [self = shared_from_this(), take = std::move(take), mayFail](const Result<T> &result) {
            if (result || mayFail || isForbiddenOrNotFound(result.error()))
                take(*self, result);
            else
                self->error = result.error();
            self->finishPart();
        };
    }

    /// Returns a part() that hands on a successful reply's object.
    [[nodiscard]] Callback<Reply> whenReadable(Reader read, bool mayFail = false);
    void get(const QString &path, Reader read) { reader.get(path, owner, whenReadable(std::move(read))); }
    /// Gets a collection of one of the `kube.apiGroups`, whose operator may be out of order.
    void getOptional(QLatin1StringView group, const char *plural, const QString &within, Reader read);

    ApiReader &reader;
    const QString nameSpace;
    QObject *const owner;
    ClusterFacts facts{.consulted = true};
    KubeFacts kube;
    std::optional<Error> error;

private:
    void finishPart();

    const Callback<ClusterFacts> m_done;
    int m_outstanding = 0;
};

[[nodiscard]] QStringList itemNamesIn(const Json &list);

} // namespace gpuperch::k8s
