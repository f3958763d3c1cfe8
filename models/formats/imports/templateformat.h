#pragma once

#include "base/json.h"
#include "base/result.h"
#include "base/storedformat.h"
#include "models/domain/clusterfacts.h"
#include "models/formats/flags/submitflags.h"

namespace gpuperch {

inline const JsonFormat templateFormat{.versionKey = "gpuperchTemplate"};

/// Reads a template file. The resulting job has no name yet, and no namespace.
[[nodiscard]] Result<SubmitLine> readTemplate(const Json &file);
/// Reads a template that the cluster's admins have published. The resulting job has no name and no namespace.
[[nodiscard]] Result<SubmitLine> siteTemplate(const SiteDefaults &site, const QString &name);

[[nodiscard]] Json templateOf(const QString &name, JobSpec spec);

} // namespace gpuperch
