#pragma once

#include "models/domain/cluster.h"

namespace gpuperch::yarn {

class RestClient;

/// A container's standard output and error are two files on its node, which are polled for what has been added.
class YarnLogs final : public Logs
{
public:
    explicit YarnLogs(RestClient &client) : m_client(client) {}

    [[nodiscard]] LogStream *open(const JobRef &job, const LogQuery &query, QObject *owner) override;
    void tail(const QString &nameSpace, const Replica &replica, int lines, QObject *owner,
              Callback<QByteArray> done) override;

private:
    RestClient &m_client;
};

} // namespace gpuperch::yarn
