#pragma once

#include "k8s/api/mirrors.h"
#include "models/cluster.h"

namespace gpuperch::k8s {

class ApiClient;
class Worker;

/// Lists that are made afresh, on the worker thread, whenever something that they come from changes.
class KubeInventory final : public Inventory, public Capacity
{
public:
    KubeInventory(ApiClient &client, Worker &worker) : m_client(client), m_worker(worker) {}

    void watchBoards(const JobScope &scope, QObject *owner, std::function<void(const Listing<Board> &)> show) override;
    void watchClaims(const JobScope &scope, QObject *owner, std::function<void(const Listing<Claim> &)> show) override;
    void watchFleet(const QString &nameSpace, QObject *owner, std::function<void(const FleetView &)> show) override;

private:
    template <typename Source, typename Show>
    void follow(const JobScope &scope, QObject *owner, Show show);

    ApiClient &m_client;
    Worker &m_worker;
};

/// Runs one such list. It publishes a Listing of any type, since a signal cannot be a template.
class ListIndex : public QObject
{
    Q_OBJECT

public:
    using Maker = std::function<std::any()>;

    ListIndex(ApiClient &client, std::function<Maker(Mirrors &)> setUp);
    void start();

signals:
    void published(const std::any &listing);

private:
    ApiClient &m_client;
    std::function<Maker(Mirrors &)> m_setUp;
    std::optional<Mirrors> m_mirrors;
    Maker m_make;
};

} // namespace gpuperch::k8s
