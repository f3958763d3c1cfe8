#pragma once

#include "models/domain/plan.h"

#include <optional>

namespace gpuperch {

using Setter = std::function<void(JobSpec &, const QString &)>;
/// Judges an amount of bytes. `set` puts a corrected one into a spec, for the fix.
[[nodiscard]] std::optional<Problem> checkBytes(Field field, const QString &text, const Setter &set);

} // namespace gpuperch
