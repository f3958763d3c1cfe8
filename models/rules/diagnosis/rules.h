#pragma once

#include "models/domain/job.h"

#include <optional>

namespace gpuperch {

/// Returns the first finding of `rules`, a table of pure functions with the most specific first.
template <typename Rules, typename... Facts>
[[nodiscard]] std::optional<Progress> firstFinding(const Rules &rules, const Facts &...facts)
{
    for (const auto &rule : rules) {
        if (std::optional<Progress> finding = rule(facts...))
            return finding;
    }
    return std::nullopt;
}

} // namespace gpuperch
