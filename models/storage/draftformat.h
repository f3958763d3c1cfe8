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
    QString unreadCommand; ///< Text that could not be read into the spec, as is the next.
    QString unreadExtras;

    bool operator==(const SavedDraft &) const = default;
};

/// With `redactedPassword` for passwords, logins in URLs, and the values of variables that are named like secrets.
[[nodiscard]] SavedDraft withoutSecrets(SavedDraft draft);

void to_json(Json &object, const SavedDraft &draft);
/// Nothing if any key or value would be lost.
[[nodiscard]] std::optional<SavedDraft> draftFrom(const Json &object);

} // namespace gpuperch
