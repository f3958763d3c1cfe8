#pragma once

#include "models/text.h"

// What gpuperch stores on objects in users' clusters (docs/formats.md). Later releases must go on reading all of it.

namespace gpuperch::k8s::label {
inline constexpr auto type = "gpuperch/type"_L1;
inline constexpr auto viewerOf = "gpuperch/viewer-of"_L1;
} // namespace gpuperch::k8s::label

namespace gpuperch::k8s::annotation {
inline constexpr auto format = "gpuperch/format"_L1;
inline constexpr auto currentFormat = "1"_L1;
inline constexpr auto owner = "gpuperch/owner"_L1;
inline constexpr auto logDir = "gpuperch/logdir"_L1;
inline constexpr auto boardImage = "gpuperch/tensorboard-image"_L1;
inline constexpr auto submission = "gpuperch/submission"_L1;
} // namespace gpuperch::k8s::annotation
