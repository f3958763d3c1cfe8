#pragma once

#include "models/domain/plan.h"

#include <optional>

namespace gpuperch {

using Setter = std::function<void(JobSpec &, const QString &)>;
/// Validates an amount of bytes. The problem's fix uses `set` to put a corrected amount into a spec.
[[nodiscard]] std::optional<Problem> checkBytes(Field field, const QString &text, const Setter &set);

} // namespace gpuperch
