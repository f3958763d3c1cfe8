#pragma once

#include "base/json.h"
#include "base/result.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/plan.h"

namespace gpuperch::k8s {

/// Begins the key of each variable in a job's own Secret.
inline constexpr auto variableKeyPrefix = "variable."_L1;

/// A value that a copy takes from its original's Secret, which is read only when the copy is submitted.
struct BorrowedValue
{
    QString secret;
    QString key;
    QString ownKey;
    QString variable;

    bool operator==(const BorrowedValue &) const = default;
};

/// Builds the one Secret that a job owns, with its secret variables, its volumes' logins and a run's code. It does no
/// I/O.
class OwnSecret
{
public:
    OwnSecret(const JobSpec &spec, const ClusterFacts &facts);

    /// Moves a workload's secret variables, and what it uses of another job's own Secret, into this Secret, and makes
    /// the workload refer to them here.
    void seal(Json &workload);

    /// Returns the Secret, or an empty object if it would hold nothing. Borrowed values are not filled in yet.
    [[nodiscard]] Json objectFor(const Json &job) const;
    [[nodiscard]] const QList<BorrowedValue> &borrowed() const { return m_borrowed; }
    [[nodiscard]] const Problems &problems() const { return m_problems; }

private:
    [[nodiscard]] Json sealed(const Json &variable);
    [[nodiscard]] QString freeKey(const QString &stem) const;

    QString m_name;
    QList<Variable> m_given;
    Json m_values = Json::object();
    QList<BorrowedValue> m_borrowed;
    Problems m_problems;
};

} // namespace gpuperch::k8s
