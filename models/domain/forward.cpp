#include "models/domain/forward.h"

namespace gpuperch {

QUrl Forward::rootUrl() const
{
    QUrl url(u"http://127.0.0.1"_s);
    url.setPort(localPort());
    url.setPath(m_status.pathPrefix + u'/');
    return url;
}

void Forward::send(net::Request request, QObject *owner, net::ResponseHandler onResponse)
{
    request.url = rootUrl().resolved(request.url);
    net::send(m_network, std::move(request), owner, std::move(onResponse));
}

} // namespace gpuperch
