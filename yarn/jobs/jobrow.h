#pragma once

#include "models/domain/job.h"
#include "yarn/jobs/application.h"

namespace gpuperch::yarn {

inline constexpr QLatin1StringView serviceKind("Service");

[[nodiscard]] Job rowOf(const Application &application);
[[nodiscard]] JobDetails detailsOf(const Application &application);
[[nodiscard]] QList<JobEvent> timelineOf(const Application &application);

} // namespace gpuperch::yarn
