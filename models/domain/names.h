#pragma once

#include <QString>

namespace gpuperch {

// The forms of names, numbers and addresses that a cluster accepts.

/// Accepts a job or namespace name: at most 63 lower-case letters, digits and inner hyphens.
[[nodiscard]] bool isLabelName(const QString &text);
/// Accepts a claim, Secret or class name: label names joined by dots.
[[nodiscard]] bool isObjectName(const QString &text);
/// Returns the nearest label name to `text`; empty if `text` has no letter or digit.
[[nodiscard]] QString toLabelName(const QString &text);

/// Accepts an http or https URL with a host. It refuses a user name or password, which would be stored with the URL.
[[nodiscard]] bool isWebAddress(const QString &text);
/// Accepts a whole number from 0 up.
[[nodiscard]] bool isCount(const QString &text);
/// Accepts a number from 1 to 65535.
[[nodiscard]] bool isPortNumber(const QString &text);

[[nodiscard]] bool isPositiveCount(const QString &text);
/// Accepts what parseDuration() does.
[[nodiscard]] bool isDuration(const QString &text);
/// Accepts numeric user or group IDs, separated by commas.
[[nodiscard]] bool isIdList(const QString &text);
/// Accepts names that are separated by commas or spaces.
[[nodiscard]] bool isNameList(const QString &text);
/// Accepts the name of a Linux capability.
[[nodiscard]] bool isCapability(const QString &text);

[[nodiscard]] bool isLabelKey(const QString &text);
[[nodiscard]] bool isLabelValue(const QString &text);
/// Accepts KEY=VALUE, with a key that neither gpuperch nor the Job controller selects pods by.
[[nodiscard]] bool isUserAnnotation(const QString &text);
/// Accepts what isUserAnnotation() does, if the value is also a valid label value.
[[nodiscard]] bool isUserLabel(const QString &text);

/// Accepts a resource's name with its vendor, such as amd.com/gpu.
[[nodiscard]] bool isVendorResource(const QString &text);
/// Accepts NAME=AMOUNT, with an amount above zero.
[[nodiscard]] bool isResourceAmount(const QString &text);
/// Accepts an amount of GPU memory that is large enough for a scheduler to share out.
[[nodiscard]] bool isGpuMemory(const QString &text);
[[nodiscard]] bool isMigProfile(const QString &text);

/// Returns the namespace in which Run:ai usually puts a project, for when the cluster cannot be asked.
[[nodiscard]] QString usualNamespaceOf(const QString &project);

} // namespace gpuperch
