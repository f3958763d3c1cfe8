#pragma once

#include "models/domain/classes.h"

namespace gpuperch::k8s {

class ApiClient;
class Cache;
class Credentials;

/// Classes as namespaces (docs/classes.md). All three arguments must outlive it.
class KubeClasses final : public Classes, public ClassControl
{
public:
    KubeClasses(ApiClient &client, Cache &cache, const Credentials &credentials)
        : m_client(client), m_cache(cache), m_credentials(credentials)
    {
    }

    void watchClasses(QObject *owner, std::function<void(const Listing<Course> &)> show) override;
    void fetchClass(const QString &name, QObject *owner, Callback<Course> done) override;

    void prepare(const ClassSettings &settings, QObject *owner, Callback<GpuKinds> done) override;
    void furnish(const ClassSettings &settings, const GpuKinds &kinds, const Seat &seat, QObject *owner,
                 Callback<QString> done) override;
    void issue(const ClassSettings &settings, const Seat &seat, QObject *owner, Callback<StudentLogin> done) override;
    [[nodiscard]] std::optional<StudentLogin> loginIn(const QByteArray &kubeconfig) const override;
    void withdraw(const QString &className, const QList<Seat> &seats, QObject *owner, Callback<void> done) override;
    void vacate(const QList<Seat> &seats, QObject *owner, Callback<void> done) override;
    void remove(const QString &className, const QList<Seat> &seats, QObject *owner, Callback<void> done) override;

private:
    ApiClient &m_client;
    Cache &m_cache;
    const Credentials &m_credentials;
};

} // namespace gpuperch::k8s
