#pragma once

#include "models/domain/classes.h"

namespace gpuperch {

/// Checks the name, the numbers and the sizes of a class.
[[nodiscard]] Result<void> checkClassSettings(const ClassSettings &settings);

/// Returns the namespaces that a student may get, the more readable first. They depend on nothing but the two
/// arguments, and no classmate has any of them. The last serves if the first belongs to somebody else.
[[nodiscard]] QStringList namespacesFor(const QString &className, const Student &student);

/// Returns "ID.kubeconfig" or, for an ID that is not safe as a file's name, a likeness of it that no classmate has.
[[nodiscard]] QString kubeconfigNameFor(const Student &student);

} // namespace gpuperch
