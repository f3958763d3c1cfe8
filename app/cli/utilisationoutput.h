#pragma once

#include "base/json.h"
#include "models/domain/utilisation.h"
#include "models/rules/capacity/accounts.h"

namespace gpuperch::cli {

[[nodiscard]] Json utilisationJson(const Utilisation &utilisation, const Accounts &accounts);
/// Returns a heading and a row for each reading. Without readings it returns no rows, and Utilisation::origin says why.
[[nodiscard]] QList<QStringList> utilisationRows(const Utilisation &utilisation, const Accounts &accounts);

} // namespace gpuperch::cli
