#pragma once

#include "k8s/api/mirrors.h"
#include "models/capacity/nodefit.h"

namespace gpuperch::k8s {

struct NodeRecord
{
    QString uid;
    Node node;

    [[nodiscard]] static NodeRecord decode(const JsonView &node);
    bool operator==(const NodeRecord &) const = default;
};

/// A pod that has a node and has not ended, and so holds what it asked for.
struct LoadRecord
{
    QString uid;
    QString nameSpace;
    QString name;
    QString node;
    QString viewerOf; ///< The job whose TensorBoard it serves, if so.
    QStringList claims;
    Amounts requests;

    [[nodiscard]] static LoadRecord decode(const JsonView &pod);
    bool operator==(const LoadRecord &) const = default;
};

/// The nodes and what runs on them, as far as the user may see.
struct FleetView
{
    std::optional<QList<Node>> nodes;
    QList<LoadRecord> loads;
};

/// Keeps a FleetView current. Without the right to list all pods, it sees those of `nameSpace`.
class Fleet
{
public:
    Fleet(ApiClient &client, QString nameSpace, std::function<void()> onChange);

    [[nodiscard]] bool isLoading() const { return m_isLoading; }
    [[nodiscard]] const FleetView &view() const { return m_view; }

private:
    void rebuild();

    const QString m_namespace;
    const std::function<void()> m_onChange;
    Mirrors m_mirrors;
    const Mirror<NodeRecord> *m_nodes;
    const Mirror<LoadRecord> *m_allLoads;
    const Mirror<LoadRecord> *m_ownLoads = nullptr;
    FleetView m_view;
    bool m_isLoading = true;
};

} // namespace gpuperch::k8s
