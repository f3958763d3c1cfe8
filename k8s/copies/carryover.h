#pragma once

#include <QJsonObject>

namespace gpuperch::k8s {

/// Makes in `original` the changes that lead from `before` to `after`, and no other. Those two are plain Jobs as we
/// would write them for the original's spec and for the copy's. Pure.
[[nodiscard]] QJsonObject carriedOver(QJsonObject original, const QJsonObject &before, const QJsonObject &after);

} // namespace gpuperch::k8s
