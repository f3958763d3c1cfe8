#pragma once

#include "k8s/submit/ownsecret.h"
#include "models/submit/plan.h"

#include <QJsonObject>

namespace gpuperch::k8s {

/// A Plan's payload.
struct Manifests
{
    QList<QJsonObject> objects; ///< In the order of creation. Each names its namespace, if it has one.
    /// What the first job among them is to own, made from that job as planned or as created. May be null.
    std::function<QList<QJsonObject>(const QJsonObject &job)> dependentsOf;
    QList<BorrowedValue> borrowed; ///< For the Secret among those.
    bool isImported = false;       ///< Then a claim that exists and matches is no clash.
    QString request;               ///< The same for each attempt at one submission, and fit for a label.

    [[nodiscard]] QJsonObject firstJob() const;
    [[nodiscard]] QList<QJsonObject> all() const;
};

/// Whether the list will show it.
[[nodiscard]] bool isJobRow(const QJsonObject &object);

[[nodiscard]] bool runsPods(const QJsonObject &object);
/// What is to be created for `object`, as planned or as created, and to go with it.
[[nodiscard]] QList<QJsonObject> partsOf(const QJsonObject &object);
/// Whether a submission goes on without it. The next tells the user what follows from that.
[[nodiscard]] bool isOptional(const QJsonObject &object);
[[nodiscard]] QString lackOf(const QJsonObject &optional);

/// Gives `plan` its payload and previews, in which Secrets' values are redacted.
void completePlan(Plan &plan, Manifests manifests);

} // namespace gpuperch::k8s
