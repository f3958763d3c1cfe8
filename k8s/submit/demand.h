#pragma once

#include "models/capacity/forecast.h"

#include <QJsonObject>

namespace gpuperch::k8s {

/// Of the objects that a plan would create. Null unless they make one job whose pods are described in them.
[[nodiscard]] std::shared_ptr<const Demand> demandOf(const QList<QJsonObject> &objects);

} // namespace gpuperch::k8s
