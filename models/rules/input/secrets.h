#pragma once

#include "models/domain/plan.h"

namespace gpuperch {

/// Whether it is named like HF_TOKEN, API_KEY or DB_PASSWORD, or holds a URL with a login.
[[nodiscard]] bool isSecret(const Variable &variable);
/// Its value, with `redactedPassword` for what must not be shown or saved.
[[nodiscard]] QString shownValueOf(const Variable &variable);
/// Whether it was read from a place that had only its shown value.
[[nodiscard]] bool isWithheld(const Variable &variable);
[[nodiscard]] QString withheldMessage(const QString &variableName);

/// As it may be saved: with `redactedPassword` for secret variables, passwords and logins in URLs, in a copy's
/// original too.
[[nodiscard]] JobSpec withoutSecrets(JobSpec spec);

} // namespace gpuperch
