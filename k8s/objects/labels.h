#pragma once

#include "base/text.h"

// What gpuperch stores on objects in users' clusters (docs/formats.md). Later releases must go on reading all of it.

namespace gpuperch::k8s::label {
inline constexpr auto type = "gpuperch/type"_L1;
inline constexpr auto viewerType = "viewer"_L1; ///< The type of a viewer's Job, which is not a user's work.
inline constexpr auto helperType = "helper"_L1; ///< The type of a helper's Job, which is not a user's work.
inline constexpr auto viewerOf = "gpuperch/viewer-of"_L1;
inline constexpr auto group = "gpuperch/group"_L1;
inline constexpr auto role = "gpuperch/role"_L1;
inline constexpr auto sweep = "gpuperch/sweep"_L1;
inline constexpr auto trainerOf = "gpuperch/trainer-of"_L1;
inline constexpr auto incomplete = "gpuperch/incomplete"_L1;
inline constexpr auto runVolume = "gpuperch/run-volume"_L1;
inline constexpr auto gang = "gpuperch/gang"_L1;
inline constexpr auto className = "gpuperch/class"_L1;
inline constexpr auto kueueQueue = "kueue.x-k8s.io/queue-name"_L1;
inline constexpr auto heldQueue = "gpuperch-incomplete"_L1; ///< The kueueQueue of a job that is held.
} // namespace gpuperch::k8s::label

namespace gpuperch::k8s::annotation {
inline constexpr auto format = "gpuperch/format"_L1;
inline constexpr auto currentFormat = "1"_L1;
inline constexpr auto owner = "gpuperch/owner"_L1;
inline constexpr auto gpuTime = "gpuperch/gpu-time"_L1;
inline constexpr auto suspendedBecause = "gpuperch/suspended-because"_L1;
inline constexpr auto quotaRaised = "gpuperch/quota-raised"_L1;
inline constexpr auto logDir = "gpuperch/logdir"_L1;
inline constexpr auto boardImage = "gpuperch/tensorboard-image"_L1;
inline constexpr auto bucketSecret = "gpuperch/bucket-secret"_L1;
inline constexpr auto bucketEndpoint = "gpuperch/bucket-endpoint"_L1;
inline constexpr auto sources = "gpuperch/sources"_L1;
inline constexpr auto sharedUrl = "gpuperch/shared-url"_L1;
inline constexpr auto trainingService = "gpuperch/training-service"_L1;
inline constexpr auto classSettings = "gpuperch/class-settings"_L1;
inline constexpr auto student = "gpuperch/student"_L1;
inline constexpr auto studentName = "gpuperch/student-name"_L1;
inline constexpr auto seatState = "gpuperch/seat"_L1;
inline constexpr auto account = "gpuperch/account"_L1;
inline constexpr auto expiresAt = "gpuperch/expires-at"_L1;
inline constexpr auto stamp = "gpuperch/stamp"_L1;
inline constexpr auto sweepMark = "gpuperch/sweep-mark"_L1;
inline constexpr auto numbered = "gpuperch/numbered"_L1;
inline constexpr auto reads = "gpuperch/reads"_L1;
inline constexpr auto writes = "gpuperch/writes"_L1;
inline constexpr auto runDir = "gpuperch/run-dir"_L1;
inline constexpr auto code = "gpuperch/code"_L1;
inline constexpr auto codeSource = "gpuperch/code-source"_L1;
inline constexpr auto steps = "gpuperch/steps"_L1;
inline constexpr auto gpuResource = "gpuperch/gpu-resource"_L1;
inline constexpr auto devices = "gpuperch/devices"_L1;
inline constexpr auto submission = "gpuperch/submission"_L1;
} // namespace gpuperch::k8s::annotation
