#pragma once

#include "k8s/access/permission.h"

namespace gpuperch::k8s {

class ApiReader;

/// Asks whether the user has one permission in one namespace.
struct AccessQuestion
{
    Permission need;
    QString nameSpace;

    bool operator==(const AccessQuestion &) const = default;
};

/// Passes to `done` the questions that the server denies. Unlike a list of rules, this is exact with any authorizer.
void findDenied(ApiReader &reader, const QList<AccessQuestion> &questions, QObject *owner,
                const Callback<QList<AccessQuestion>> &done, const QList<AccessQuestion> &deniedSoFar = {});

/// Asks the API server what the user may do. `reader` must outlive it.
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
