#pragma once

#include "models/domain/job.h"

#include <optional>

namespace gpuperch {

/// A diagnosis is a table of pure functions, the most specific first. This gives the first one's finding.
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
