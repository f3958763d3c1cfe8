#pragma once

#include "base/result.h"
#include "yarn/jobs/application.h"

namespace gpuperch::yarn {

class RestClient;

/// The last part of a log file.
struct LogTail
{
    qint64 start = 0; ///< The offset of `text` in the file.
    QByteArray text;

    [[nodiscard]] qint64 end() const { return start + text.size(); }
};

/// Lists the sizes of a container's log files by name. Fails with Error::NotFound if its node no longer has any.
void listLogs(RestClient &client, const Instance &instance, QObject *owner,
              const Callback<QMap<QString, qint64>> &done);
void fetchLogTail(RestClient &client, const Instance &instance, const QString &file, qint64 bytes, QObject *owner,
                  const Callback<LogTail> &done);

/// Strips the header and trailer from a node's reply to a request for the last `bytes` of a log.
[[nodiscard]] Result<LogTail> unwrapLog(const QByteArray &reply, qint64 bytes);

} // namespace gpuperch::yarn
