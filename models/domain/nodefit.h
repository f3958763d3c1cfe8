#pragma once

#include "models/domain/optionlist.h"

#include <QMap>

#include <optional>

namespace gpuperch {

/// By resource name, in thousandths.
using Amounts = QMap<QString, qint64>;

/// Whether a resource name counts whole accelerators, such as "nvidia.com/gpu".
[[nodiscard]] bool isGpuResource(QStringView name);
/// Also slices and shares of one.
[[nodiscard]] bool isAcceleratorResource(QStringView name);
void addTo(Amounts &sum, const Amounts &more);

struct Taint
{
    QString key;
    QString value;
    QString effect;

    /// Put there by the cluster while the node is cordoned or unwell, and so not one to tolerate.
    [[nodiscard]] bool marksOutage() const;
    [[nodiscard]] QString text() const;
    bool operator==(const Taint &) const = default;
};

struct LabelRule
{
    QString key;  ///< Empty for the node's name.
    QString test; ///< In, NotIn, Exists, DoesNotExist, Gt or Lt.
    QStringList values;

    bool operator==(const LabelRule &) const = default;
};

/// What a pod demands of a node. Its affinity to other pods and its volumes are not modelled.
struct PodNeeds
{
    Amounts requests;
    QList<LabelRule> selector;
    QList<QList<LabelRule>> alternatives; ///< If there are any, all the rules of one must hold.
    QList<Toleration> tolerations;

    bool operator==(const PodNeeds &) const = default;
};

struct Node
{
    QString name;
    QMap<QString, QString> labels;
    QList<Taint> taints;
    Amounts allocatable;
    std::optional<Amounts> used; ///< Unknown without the right to see every pod.
    Amounts capacity;            ///< What it has beyond `allocatable` of a device is unhealthy.
    bool isCordoned = false;
    bool isReady = true;
    bool isReserved = false; ///< The site's defaults say not to suggest it.

    /// As if nothing were used, where that is unknown.
    [[nodiscard]] qint64 freeOf(const QString &resource) const;
    bool operator==(const Node &) const = default;
};

struct Fit
{
    bool isSelected = true;
    QList<Taint> taints;     ///< Those that keep the pod off.
    QStringList tooSmallFor; ///< The resources of which even the empty node has too little.
    QStringList lacks;       ///< Those of which it has too little free.

    /// Once enough is free.
    [[nodiscard]] bool couldServe() const { return isSelected && taints.isEmpty() && tooSmallFor.isEmpty(); }
    [[nodiscard]] bool servesNow() const { return couldServe() && lacks.isEmpty(); }
};

[[nodiscard]] Fit fitOn(const Node &node, const PodNeeds &needs);

} // namespace gpuperch
