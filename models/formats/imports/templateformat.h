#pragma once

#include "base/json.h"
#include "base/result.h"
#include "base/storedformat.h"
#include "models/domain/clusterfacts.h"
#include "models/formats/flags/submitflags.h"

namespace gpuperch {

inline const JsonFormat templateFormat{.versionKey = "gpuperchTemplate"};

/// The job has no name yet, and no namespace.
[[nodiscard]] Result<SubmitLine> readTemplate(const Json &file);
/// Likewise, of one that the cluster's admins have published.
[[nodiscard]] Result<SubmitLine> siteTemplate(const SiteDefaults &site, const QString &name);

[[nodiscard]] Json templateOf(const QString &name, JobSpec spec);

} // namespace gpuperch
