#include "models/rules/capacity/antiaffinity.h"

#include "base/text.h"

namespace gpuperch {

namespace {

template <typename IsKnown>
bool selects(const QList<LabelRule> &rules, const QMap<QString, QString> &labels, const IsKnown &isKnown,
             WhenInDoubt doubt)
{
    // A selector reads a pod's or a namespace's labels just as it reads a node's.
    const Node labelled{.labels = labels};
    return std::ranges::all_of(rules, [&](const LabelRule &rule) {
        return labels.contains(rule.key) || isKnown(rule.key) ? fitOn(labelled, {.selector = {rule}}).isSelected
                                                              : doubt == WhenInDoubt::Bar;
    });
}

bool repels(const AntiAffinity &term, const QString &nameSpace, const Demand::Pods &pods, WhenInDoubt doubt)
{
    const bool coversNamespace = term.namespaces.contains(nameSpace)
                                 || (term.namespaceSelector
                                     && selects(
                                         *term.namespaceSelector, {{u"kubernetes.io/metadata.name"_s, nameSpace}},
                                         [](const QString &) { return false; }, doubt));
    return coversNamespace
           && selects(
               term.selector, pods.labels,
               [&pods](const QString &key) { return !pods.gainsLabels || !key.contains(u'/'); }, doubt);
}

} // namespace

BarredDemand barredByAntiAffinity(const Demand &demand, const FleetView &fleet, WhenInDoubt doubt)
{
    const QList<Node> nodes = fleet.nodes.value_or(QList<Node>());
    QHash<QString, QMap<QString, QString>> labelsByNode;
    for (const Node &node : nodes)
        labelsByNode.insert(node.name, node.labels);

    BarredDemand barred{demand};
    for (Demand::Pods &pods : barred.demand.sets) {
        // For each topology key, the values that are barred, each with a pod that bars it.
        QMap<QString, QHash<QString, const PodLoad *>> domains;
        for (const PodLoad &load : fleet.loads) {
            for (const AntiAffinity &term : load.antiAffinities) {
                const QMap<QString, QString> labels = labelsByNode.value(load.node);
                if (labels.contains(term.topologyKey) && repels(term, demand.nameSpace, pods, doubt))
                    domains[term.topologyKey].insert(labels.value(term.topologyKey), &load);
            }
        }
        LabelRule elsewhere{.test = u"NotIn"_s};
        for (const Node &node : nodes) {
            for (const auto [key, values] : domains.asKeyValueRange()) {
                const PodLoad *cause = node.labels.contains(key) ? values.value(node.labels.value(key)) : nullptr;
                if (cause && fitOn(node, pods.needs).servesNow()) {
                    elsewhere.values.append(node.name);
                    barred.causes.append(*cause);
                }
            }
        }
        pods.needs.selector.append(elsewhere);
    }
    return barred;
}

} // namespace gpuperch
