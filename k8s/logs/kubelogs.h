#pragma once

#include "models/cluster.h"

namespace gpuperch::k8s {

class ApiClient;

class KubeLogs final : public Logs
{
public:
    explicit KubeLogs(ApiClient &client) : m_client(client) {}

    [[nodiscard]] LogStream *open(const JobRef &job, const LogQuery &query, QObject *owner) override;
    void tail(const QString &nameSpace, const Replica &replica, int lines, QObject *owner,
              Callback<QByteArray> done) override;
    [[nodiscard]] std::unique_ptr<LogReader> reader(const QString &nameSpace, const LogQuery &query) override;

private:
    ApiClient &m_client;
};

} // namespace gpuperch::k8s
