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

/// A need for each of `verbs`, which are separated by spaces.
[[nodiscard]] QList<Permission> permissionsOn(const char *verbs, const char *group, const char *resource);
/// Without a kind, for a Job.
[[nodiscard]] QList<Permission> needsOf(UserAction action, const QString &jobKind = {});
/// Those of the deed's needs that are sure to be in its way. `checksUpgrades` is for Kubernetes 1.35 and later.
[[nodiscard]] QList<Permission> lackingFor(UserAction action, const QString &jobKind,
                                           const std::function<bool(const Permission &)> &has,
                                           bool checksUpgrades = false);
/// Such as "get and create on pods/exec; delete on jobs.batch".
[[nodiscard]] QString textOf(const QList<Permission> &needs);

/// By the status of a SelfSubjectRulesReview. True where it cannot tell.
[[nodiscard]] bool mayHave(const Json &rules, const Permission &need);

} // namespace gpuperch::k8s
