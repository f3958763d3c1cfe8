#pragma once

#include "models/domain/optionlist.h"

#include <QMap>

#include <optional>

namespace gpuperch {

/// Amounts by resource name, in thousandths.
using Amounts = QMap<QString, qint64>;

/// Devices that Dynamic Resource Allocation (DRA) hands out have no resource name, so gpuperch gives them one: this
/// prefix and their class, as in "dra/gpu.nvidia.com".
inline constexpr QLatin1StringView draPrefix("dra/");

/// Returns whether a resource name counts whole accelerators, such as "nvidia.com/gpu".
[[nodiscard]] bool isGpuResource(QStringView name);
/// Returns whether a resource name counts whole accelerators, or slices or shares of one.
[[nodiscard]] bool isAcceleratorResource(QStringView name);
void addTo(Amounts &sum, const Amounts &more);

struct Taint
{
    QString key;
    QString value;
    QString effect;

    /// Returns whether the cluster sets this taint while a node is cordoned or unhealthy. It is not one to tolerate.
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
    std::optional<Amounts> used; ///< Unknown without permission to see every pod.
    Amounts capacity;            ///< Devices beyond `allocatable` are unhealthy.
    bool isCordoned = false;
    bool isReady = true;
    bool isReserved = false; ///< The site's defaults say not to suggest it.
    QString deviceModel;     ///< The model that its DRA driver reports.

    /// Returns the free amount. If `used` is unknown, it assumes that nothing is used.
    [[nodiscard]] qint64 freeOf(const QString &resource) const;
    bool operator==(const Node &) const = default;
};

/// How well a pod fits on one node, and what keeps it off.
struct Fit
{
    bool isSelected = true;
    QList<Taint> taints;     ///< The taints that keep the pod off.
    QStringList tooSmallFor; ///< The resources of which even the empty node has too little.
    QStringList lacks;       ///< The resources of which the node has too little free.

    /// Returns whether the node could take the pod once enough is free.
    [[nodiscard]] bool couldServe() const { return isSelected && taints.isEmpty() && tooSmallFor.isEmpty(); }
    [[nodiscard]] bool servesNow() const { return couldServe() && lacks.isEmpty(); }
};

[[nodiscard]] Fit fitOn(const Node &node, const PodNeeds &needs);

} // namespace gpuperch
