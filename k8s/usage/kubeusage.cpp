#include "k8s/usage/kubeusage.h"

#include "k8s/api/apireader.h"
#include "k8s/cache/watchgroup.h"
#include "k8s/capacity/fleet.h"
#include "k8s/config/credentials.h"
#include "k8s/usage/historyreader.h"
#include "k8s/utilisation/sampler.h"
#include "models/rules/capacity/accounts.h"

#include <QCryptographicHash>

namespace gpuperch::k8s {
namespace {

struct NodeModelRecord
{
    QString uid;
    QString name;
    QString model;

    [[nodiscard]] static NodeModelRecord decode(const JsonView &object)
    {
        const NodeRecord record = NodeRecord::decode(object);
        return {record.uid, record.node.name, modelOf(record.node)};
    }
    bool operator==(const NodeModelRecord &) const = default;
};

class NodeModelSource
{
public:
    NodeModelSource(WatchGroup &watches, const QString & /*nameSpace*/)
        : m_nodes(watches.add<NodeModelRecord>(resource::nodes.path()))
    {
    }

    [[nodiscard]] NodeModels view() const
    {
        NodeModels models{.status = m_nodes->status()};
        for (const NodeModelRecord *node : m_nodes->records()) {
            if (!node->model.isEmpty())
                models.byNode.insert(node->name, node->model);
        }
        return models;
    }

private:
    const Store<NodeModelRecord> *m_nodes;
};

// Tunnels and local clusters reuse one address, so the certificate authority is part of it.
QString usageAddressOf(const Endpoint &endpoint)
{
    const QString server =
        endpoint.server.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::StripTrailingSlash);
    const QByteArray authority =
        QCryptographicHash::hash(endpoint.route.authorityPem.simplified(), QCryptographicHash::Sha256);
    return server + u' ' + QString::fromLatin1(authority.toHex().first(16));
}

} // namespace

// Kubernetes has no identifier for a cluster, but kube-system lasts exactly as long as one. It is listed by name
// because an admin's role has `list` on namespaces, and not `get`.
void KubeUsage::identify(QObject *owner, Callback<ClusterIdentity> done)
{
    const QString address = usageAddressOf(m_credentials->endpoint());
    m_cache.reader().get(resource::namespaces.named({}, u"kube-system"_s), owner,
                         [address, done = std::move(done)](const Result<Reply> &reply) {
                             if (reply || reply.error().kind == Error::Forbidden)
                                 done(ClusterIdentity{address, textAt(objectIn(reply), "items.0.metadata.uid")});
                             else
                                 done(failure(reply.error()));
                         });
}

void KubeUsage::watchModels(QObject *owner, std::function<void(const NodeModels &)> show)
{
    watchView<NodeModelSource>(m_cache, {}, owner, std::move(show));
}

void KubeUsage::fetchHistory(const QString &address, const Period &period, QObject *owner, Callback<PodHistory> done)
{
    m_cache.worker().run<Result<PodHistory>>(
        std::make_unique<HistoryReader>(m_cache.reader(), prometheusPath(address), period), owner, std::move(done));
}

} // namespace gpuperch::k8s
