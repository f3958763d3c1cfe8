#pragma once

#include "k8s/access/permission.h"

namespace gpuperch::k8s {

class ApiReader;

struct AccessQuestion
{
    Permission need;
    QString nameSpace;

    bool operator==(const AccessQuestion &) const = default;
};

/// Gives the questions to which the answer is no. Unlike a list of rules, this is exact with any authorizer.
void findDenied(ApiReader &reader, const QList<AccessQuestion> &questions, QObject *owner,
                const Callback<QList<AccessQuestion>> &done, const QList<AccessQuestion> &deniedSoFar = {});

class KubeAccessReview final : public AccessReview
{
public:
    explicit KubeAccessReview(ApiReader &reader) : m_reader(reader) {}

    void fetchDenialReasons(const QString &nameSpace, QObject *owner, Callback<DenialReasons> done) override;
    void findRefusing(UserAction action, const QStringList &namespaces, QObject *owner,
                      Callback<QStringList> done) override;
    void watchUser(QObject *owner, std::function<void()> onChange) override;

private:
    ApiReader &m_reader;
};

} // namespace gpuperch::k8s
