#pragma once

#include "models/rules/metrics/scalars.h"

namespace gpuperch {

/// The tag that is most likely the training loss, in each run that has an equal claim to it, the latest by name first.
/// A validation loss serves if there is no other. Empty if nothing looks like a loss.
[[nodiscard]] QList<ScalarKey> chooseLoss(const QList<ScalarKey> &keys);

/// The keys with this tag, the latest run by name first: "version_10" comes before "version_9".
[[nodiscard]] QList<ScalarKey> runsWithTag(const QList<ScalarKey> &keys, const QString &tag);

} // namespace gpuperch
