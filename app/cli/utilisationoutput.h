#pragma once

#include "models/capacity/accounts.h"
#include "models/utilisation/utilisation.h"

#include <QJsonObject>

namespace gpuperch::cli {

[[nodiscard]] QJsonObject utilisationJson(const Utilisation &utilisation, const Accounts &accounts);
/// A heading and a row for each reading; nothing at all without readings, for which Utilisation::origin has the reason.
[[nodiscard]] QList<QStringList> utilisationRows(const Utilisation &utilisation, const Accounts &accounts);

} // namespace gpuperch::cli
