#pragma once

#include "base/json.h"
#include "k8s/api/jsonview.h"
#include "models/domain/classes.h"

// How a class is stored (docs/formats.md): a namespace for each student, and one for the class itself, which holds its
// settings and the students' accounts.

namespace gpuperch::k8s {

/// One of a class's namespaces.
struct ClassRecord
{
    QString uid;
    ClassSettings settings; ///< In a student's namespace, only the name is known.
    std::optional<Seat> seat;

    [[nodiscard]] static ClassRecord decode(const JsonView &nameSpace);
    bool operator==(const ClassRecord &) const = default;
};

/// Returns the path of the namespaces of one class or, with no name, of all.
[[nodiscard]] QString classNamespacesPath(const QString &className = {});
[[nodiscard]] QList<Course> coursesOf(const std::vector<const ClassRecord *> &records);

[[nodiscard]] QString homeNamespaceOf(const QString &className);
/// Returns the name of the student's ServiceAccount, which is in the class's own namespace.
[[nodiscard]] QString accountNameOf(const QString &className, const Seat &seat);

[[nodiscard]] Json homeNamespaceManifest(const ClassSettings &settings);
[[nodiscard]] Json seatNamespaceManifest(const QString &className, const Seat &seat);
/// Returns the patch that stores the seat's state, account and expiry on its namespace.
[[nodiscard]] Json seatStatePatch(const Seat &seat);

} // namespace gpuperch::k8s
