#pragma once

#include "models/rules/metrics/scalars.h"

namespace gpuperch {

/// Returns the key that is most likely the training loss, for each run that matches equally well, the latest run by
/// name first. A validation loss is used if there is no other. The list is empty if nothing looks like a loss.
[[nodiscard]] QList<ScalarKey> chooseLoss(const QList<ScalarKey> &keys);

/// Returns the keys with this tag, the latest run by name first: "version_10" comes before "version_9".
[[nodiscard]] QList<ScalarKey> runsWithTag(const QList<ScalarKey> &keys, const QString &tag);

} // namespace gpuperch
