#pragma once

#include "base/json.h"
#include "models/domain/accessreview.h"

namespace gpuperch::k8s {

/// One verb on one resource, as a Role would grant it.
struct Permission
{
    QString verb;
    QString group;
    QString resource; ///< With its subresource, as in "pods/log".

    bool operator==(const Permission &) const = default;
};

/// Returns a permission for each of `verbs`, which are separated by spaces.
[[nodiscard]] QList<Permission> permissionsOn(const char *verbs, const char *group, const char *resource);
/// Returns the permissions that `action` needs. An empty `jobKind` means a Job.
[[nodiscard]] QList<Permission> needsOf(UserAction action, const QString &jobKind = {});
/// Returns the missing permissions that are sure to block `action`. Set `checksUpgrades` for Kubernetes 1.35 and later,
/// where a WebSocket to a pod also needs the verb create.
[[nodiscard]] QList<Permission> missingPermissions(UserAction action, const QString &jobKind,
                                                   const std::function<bool(const Permission &)> &has,
                                                   bool checksUpgrades = false);
/// Returns text such as "get and create on pods/exec; delete on jobs.batch".
[[nodiscard]] QString textOf(const QList<Permission> &needs);

/// Returns whether `rules`, the status of a SelfSubjectRulesReview, grant `need`, or true if they cannot tell.
[[nodiscard]] bool mayHave(const Json &rules, const Permission &need);

} // namespace gpuperch::k8s
