#pragma once

#include "models/result.h"
#include "models/submit/plan.h"

#include <QJsonObject>

namespace gpuperch::k8s {

class ApiClient;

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
    void seal(QJsonObject &workload);

    /// Empty if nothing is in it. It has no borrowed value yet.
    [[nodiscard]] QJsonObject objectFor(const QJsonObject &job) const;
    [[nodiscard]] const QList<BorrowedValue> &borrowed() const { return m_borrowed; }
    [[nodiscard]] const Problems &problems() const { return m_problems; }

private:
    [[nodiscard]] QJsonObject sealed(const QJsonObject &variable);
    [[nodiscard]] QString freeKey(const QString &stem) const;

    QString m_name;
    QList<Variable> m_given;
    QJsonObject m_values;
    QList<BorrowedValue> m_borrowed;
    Problems m_problems;
};

/// Gives them as a Secret's `data`.
void fetchBorrowed(ApiClient &client, const QString &nameSpace, const QList<BorrowedValue> &values, QObject *owner,
                   const Callback<QJsonObject> &done);

} // namespace gpuperch::k8s
