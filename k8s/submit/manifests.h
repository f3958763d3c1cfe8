#pragma once

#include "models/submit/plan.h"

#include <QJsonObject>

namespace gpuperch::k8s {

/// A Plan's payload.
struct Manifests
{
    QList<QJsonObject> objects; ///< In the order of creation. Each names its namespace, if it has one.
    /// What the first job among them is to own, made from that job as planned or as created. May be null.
    std::function<QList<QJsonObject>(const QJsonObject &job)> dependentsOf;
    bool reusesClaims = false; ///< A claim that exists and matches is no clash.

    [[nodiscard]] QJsonObject firstJob() const;
    [[nodiscard]] QList<QJsonObject> all() const;
};

/// Whether the list will show it.
[[nodiscard]] bool isJobRow(const QJsonObject &object);

/// Gives `plan` its payload and previews, in which Secrets' values are redacted.
void completePlan(Plan &plan, const Manifests &manifests);

} // namespace gpuperch::k8s
