#pragma once

#include "models/domain/cluster.h"

namespace gpuperch::yarn {

class RestClient;

/// Reads a container's log by polling its standard output and error, which are two files on its node. It works on the
/// main thread. The cluster owns it and its client.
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
