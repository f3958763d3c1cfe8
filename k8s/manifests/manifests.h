#pragma once

#include "base/json.h"
#include "k8s/manifests/ownsecret.h"
#include "models/domain/plan.h"

namespace gpuperch::k8s {

/// A Plan's payload.
struct Manifests
{
    QList<Json> objects; ///< In the order of creation. Each names its namespace, if it has one.
    /// What the first job among them is to own, made from that job as planned or as created. May be null.
    std::function<QList<Json>(const Json &job)> dependentsOf;
    QList<BorrowedValue> borrowed; ///< For the Secret among those.
    bool isImported = false;       ///< Then a claim that exists and matches is no clash.
    QString request;               ///< The same for each attempt at one submission, and fit for a label.

    [[nodiscard]] Json firstJob() const;
    [[nodiscard]] QList<Json> all() const;
};

/// Whether the list will show it.
[[nodiscard]] bool isJobRow(const Json &object);

[[nodiscard]] bool runsPods(const Json &object);
/// What is to be created for `object`, as planned or as created, and to go with it.
[[nodiscard]] QList<Json> servicesFor(const Json &object);
/// Whether a submission goes on without it. The next tells the user what follows from that.
[[nodiscard]] bool isViewerService(const Json &object);
[[nodiscard]] QString missingServiceWarning(const Json &optional);

/// Gives `plan` its payload and previews, in which Secrets' values are redacted.
void completePlan(Plan &plan, Manifests manifests);

} // namespace gpuperch::k8s
