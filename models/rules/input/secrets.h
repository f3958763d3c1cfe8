#pragma once

#include "models/domain/plan.h"

namespace gpuperch {

/// Returns whether the variable is named like HF_TOKEN, API_KEY or DB_PASSWORD, or holds a URL with a login.
[[nodiscard]] bool isSecret(const Variable &variable);
/// Returns the variable's value, with `redactedPassword` for what must not be shown or saved.
[[nodiscard]] QString shownValueOf(const Variable &variable);
/// Returns whether the variable was read from a place that had only its redacted value.
[[nodiscard]] bool isWithheld(const Variable &variable);
[[nodiscard]] QString withheldMessage(const QString &variableName);

/// Returns `spec` as it may be saved: with `redactedPassword` for secret variables, passwords and logins in URLs, in a
/// copy's original too.
[[nodiscard]] JobSpec withoutSecrets(JobSpec spec);

} // namespace gpuperch
