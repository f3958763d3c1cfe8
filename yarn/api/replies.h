#pragma once

#include "base/json.h"
#include "models/domain/nodefit.h"

namespace gpuperch::yarn {

inline constexpr QLatin1StringView gpuResource("yarn.io/gpu");

/// Hadoop writes a list of one as that object, and an empty one as nothing.
[[nodiscard]] QList<Json> objectsIn(const Json &list);
/// It writes some numbers as text.
[[nodiscard]] qint64 numberIn(const Json &value);

/// One of Hadoop's resources, as "cpu", "memory" in bytes, and the rest by their own names.
void addResource(Amounts &amounts, const QString &name, qint64 value);
[[nodiscard]] Amounts amountsIn(const Json &resource);

/// Without "root.", which only some versions put first.
[[nodiscard]] QString queueNameOf(const QString &path);

} // namespace gpuperch::yarn
