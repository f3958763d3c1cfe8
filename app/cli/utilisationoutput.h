#pragma once

#include "base/json.h"
#include "models/domain/utilisation.h"
#include "models/rules/capacity/accounts.h"

namespace gpuperch::cli {

[[nodiscard]] Json utilisationJson(const Utilisation &utilisation, const Accounts &accounts);
/// A heading and a row for each reading; nothing at all without readings, for which Utilisation::origin has the reason.
[[nodiscard]] QList<QStringList> utilisationRows(const Utilisation &utilisation, const Accounts &accounts);

} // namespace gpuperch::cli
