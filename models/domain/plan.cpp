#include "models/domain/plan.h"

namespace gpuperch {

Problem::Severity worstOf(const Problems &problems)
{
    return problems.isEmpty() ? Problem::Warning : std::ranges::max(problems, {}, &Problem::severity).severity;
}

} // namespace gpuperch
