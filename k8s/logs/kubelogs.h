#pragma once

#include "models/domain/cluster.h"

namespace gpuperch::k8s {

class Cache;

/// Reads the logs of jobs' pods. `cache` must outlive it.
class KubeLogs final : public Logs
{
public:
    explicit KubeLogs(Cache &cache) : m_cache(cache) {}

    [[nodiscard]] LogStream *open(const JobRef &job, const LogQuery &query, QObject *owner) override;
    void tail(const QString &nameSpace, const Replica &replica, int lines, QObject *owner,
              Callback<QByteArray> done) override;
    [[nodiscard]] std::unique_ptr<LogReader> reader(const QString &nameSpace, const LogQuery &query) override;

private:
    Cache &m_cache;
};

} // namespace gpuperch::k8s
