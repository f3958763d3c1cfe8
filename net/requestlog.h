#pragma once

#include "net/request.h"

#include <QElapsedTimer>

namespace gpuperch::net {

/// Logs one request with its outcome and the time since this object was created. See Request::logName.
class RequestLog
{
public:
    explicit RequestLog(const Request &request);
    void write(const Response &response) const;

private:
    QString m_request;
    QElapsedTimer m_age;
};

} // namespace gpuperch::net
