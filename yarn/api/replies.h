#pragma once

#include "base/json.h"
#include "models/domain/nodefit.h"

namespace gpuperch::yarn {

inline constexpr QLatin1StringView gpuResource("yarn.io/gpu");

/// Returns the objects of a list. Hadoop writes a list of one as that object, and omits an empty list.
[[nodiscard]] QList<Json> objectsIn(const Json &list);
/// Reads a number, including one that Hadoop wrote as text.
[[nodiscard]] qint64 numberIn(const Json &value);

/// Adds one of Hadoop's resources to `amounts`: as "cpu", as "memory" in bytes, or else under its own name.
void addResource(Amounts &amounts, const QString &name, qint64 value);
[[nodiscard]] Amounts amountsIn(const Json &resource);

/// Returns a queue's path without the "root." prefix, which only some versions write.
[[nodiscard]] QString queueNameOf(const QString &path);

} // namespace gpuperch::yarn
