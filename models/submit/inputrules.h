#pragma once

#include "models/submit/plan.h"

#include <optional>

namespace gpuperch {

// Rules for one typed value, shared by the fields that take such a value.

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

using Setter = std::function<void(JobSpec &, const QString &)>;
/// Judges an amount of bytes. `set` puts a corrected one into a spec, for the fix.
[[nodiscard]] std::optional<Problem> checkBytes(Field field, const QString &text, const Setter &set);

} // namespace gpuperch
