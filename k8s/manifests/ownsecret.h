#pragma once

#include "base/json.h"
#include "base/result.h"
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

/// The one Secret that a job owns, with its secret variables and its volumes' logins. Pure.
class OwnSecret
{
public:
    explicit OwnSecret(const JobSpec &spec);

    /// Takes in a workload's secret variables and what it uses of another job's own Secret, and has it refer to this.
    void seal(Json &workload);

    /// Empty if nothing is in it. It has no borrowed value yet.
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
