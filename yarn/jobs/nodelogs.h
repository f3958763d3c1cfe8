#pragma once

#include "base/result.h"
#include "yarn/jobs/application.h"

namespace gpuperch::yarn {

class RestClient;

/// The end of a file.
struct LogTail
{
    qint64 start = 0; ///< Of `text` in the file.
    QByteArray text;

    [[nodiscard]] qint64 end() const { return start + text.size(); }
};

/// The sizes of a container's log files, by name. Error::NotFound if its node no longer has any.
void listLogs(RestClient &client, const Instance &instance, QObject *owner,
              const Callback<QMap<QString, qint64>> &done);
void fetchLogTail(RestClient &client, const Instance &instance, const QString &file, qint64 bytes, QObject *owner,
                  const Callback<LogTail> &done);

/// Takes a node's reply to a request for the last `bytes` out of its header and trailer.
[[nodiscard]] Result<LogTail> unwrapLog(const QByteArray &reply, qint64 bytes);

} // namespace gpuperch::yarn
