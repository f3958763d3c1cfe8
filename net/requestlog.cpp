#include "net/requestlog.h"

#include "base/logging.h"
#include "base/text.h"

namespace gpuperch::net {

RequestLog::RequestLog(const Request &request)
{
    if (lcHttp().isDebugEnabled() && !request.logName.isEmpty())
        m_request = QString::fromLatin1(request.method) + u' ' + request.logName;
    m_age.start();
}

void RequestLog::write(const Response &response) const
{
    if (!m_request.isEmpty())
        qCDebug(lcHttp).noquote() << m_request
                                  << (response.failure ? u"failed (%1)"_s.arg(response.failure->message)
                                                       : QString::number(response.status))
                                  << m_age.elapsed() << "ms";
}

} // namespace gpuperch::net
