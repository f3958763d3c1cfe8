#pragma once

#include <QString>

namespace gpuperch {

// The forms of names, numbers and addresses that a cluster accepts.

/// A job or namespace name: at most 63 lower-case letters, digits and inner hyphens.
[[nodiscard]] bool isLabelName(const QString &text);
/// A claim, Secret or class name: label names joined by dots.
[[nodiscard]] bool isObjectName(const QString &text);
/// The nearest label name to `text`; empty if it has no letter or digit.
[[nodiscard]] QString toLabelName(const QString &text);

/// An http or https URL with a host, and without a user name or password, which would end up wherever it is stored.
[[nodiscard]] bool isWebAddress(const QString &text);
/// A whole number from 0 up.
[[nodiscard]] bool isCount(const QString &text);
/// A number from 1 to 65535.
[[nodiscard]] bool isPortNumber(const QString &text);

[[nodiscard]] bool isPositiveCount(const QString &text);
/// As parseDuration() takes it.
[[nodiscard]] bool isDuration(const QString &text);
/// Numeric user or group IDs, separated by commas.
[[nodiscard]] bool isIdList(const QString &text);
/// Names that are separated by commas or spaces.
[[nodiscard]] bool isNameList(const QString &text);
/// The name of a Linux capability.
[[nodiscard]] bool isCapability(const QString &text);

[[nodiscard]] bool isLabelKey(const QString &text);
[[nodiscard]] bool isLabelValue(const QString &text);
/// KEY=VALUE, with a key that neither gpuperch nor the Job controller finds pods by.
[[nodiscard]] bool isUserAnnotation(const QString &text);
/// A user's annotation whose value could be a label's.
[[nodiscard]] bool isUserLabel(const QString &text);

/// A resource's name with its vendor, such as amd.com/gpu.
[[nodiscard]] bool isVendorResource(const QString &text);
/// NAME=AMOUNT, with an amount above zero.
[[nodiscard]] bool isResourceAmount(const QString &text);
/// An amount of memory that a scheduler would share out.
[[nodiscard]] bool isGpuMemory(const QString &text);
[[nodiscard]] bool isMigProfile(const QString &text);

/// Where Run:ai puts a project, for when the cluster cannot be asked.
[[nodiscard]] QString usualNamespaceOf(const QString &project);

} // namespace gpuperch
