#pragma once

#include "base/json.h"
#include "base/storedformat.h"
#include "models/domain/jobspec.h"

namespace gpuperch {

[[nodiscard]] const JsonFormat &draftFormat();

/// All that was typed into the wizard, right or wrong.
struct SavedDraft
{
    QString context;
    JobSpec spec;
    QString unreadCommand; ///< Command text that could not be read into the spec.
    QString unreadExtras;  ///< Extra flags that could not be read into the spec.

    bool operator==(const SavedDraft &) const = default;
};

/// Returns `draft` with `redactedPassword` for passwords, logins in URLs, and variables that are named like secrets.
[[nodiscard]] SavedDraft withoutSecrets(SavedDraft draft);

void to_json(Json &object, const SavedDraft &draft);
/// Returns nullopt if any key or value would be lost.
[[nodiscard]] std::optional<SavedDraft> draftFrom(const Json &object);

} // namespace gpuperch
