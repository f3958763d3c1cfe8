#pragma once

#include "base/json.h"
#include "k8s/manifests/ownsecret.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch::k8s {

/// The Kubernetes objects that a Plan creates, which it carries as its payload.
struct Manifests
{
    QList<Json> objects; ///< In the order of creation. Each names its namespace, if it has one.
    /// Returns the objects that the first job is to own, given that job as planned or as created. May be null.
    std::function<QList<Json>(const Json &job)> dependentsOf;
    QList<BorrowedValue> borrowed; ///< Values for the Secret among the dependents.
    bool isImported = false;       ///< If set, a claim that exists and matches is no conflict.
    QString request;               ///< Identifies a submission across attempts; valid as a label value.

    [[nodiscard]] Json firstJob() const;
    [[nodiscard]] QList<Json> all() const;
};

/// Returns whether the job list will show the object.
[[nodiscard]] bool isJobRow(const Json &object);

[[nodiscard]] bool runsPods(const Json &object);
/// Returns the Services to create for `object`, as planned or as created, which are deleted with it.
[[nodiscard]] QList<Json> servicesFor(const Json &object);
/// Returns whether the object is a viewer's Service, which a submission can go on without.
[[nodiscard]] bool isViewerService(const Json &object);
/// Returns the warning that tells the user what follows from a missing viewer's Service.
[[nodiscard]] QString missingServiceWarning(const Json &optional);

/// Sets the plan's payload and previews, in which Secrets' values are redacted.
void completePlan(Plan &plan, Manifests manifests, const ClusterFacts &facts);

} // namespace gpuperch::k8s
