#pragma once

#include "widgets/wizard/formpage.h"

namespace gpuperch {

[[nodiscard]] FormPage *makeWorkersPage(Draft &draft);

} // namespace gpuperch
