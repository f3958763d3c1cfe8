#pragma once

#include <QHash>
#include <QTcpServer>
#include <QUrl>

namespace gpuperch {

/// An HTTP proxy on loopback that is the browser engine's only way to the network. Each page has a pass, a proxy login
/// that opens one host and port. Qt's request interceptor alone is not enough: it sees a redirect only once that is
/// being followed, and never sees WebRTC, WebTransport or the sockets of shared and service workers. The application
/// object owns it, and it works on the main thread.
class PageProxy : public QTcpServer
{
public:
    /// Returns the only instance. There is just one, since the engine reads its proxy setting only as it starts.
    [[nodiscard]] static PageProxy &instance();

    /// Returns the flags that confine Chromium to this proxy.
    [[nodiscard]] QByteArray engineFlags() const;
    /// Returns a proxy user name that, with an empty password, reaches `origin` while `owner` lives.
    [[nodiscard]] QString issueProxyLogin(const QUrl &origin, QObject *owner);
    /// Returns the origin that a Proxy-Authorization header's value may reach, or an empty URL if it is not a pass.
    [[nodiscard]] QUrl originFor(const QByteArray &authorization) const { return m_origins.value(authorization); }

private:
    explicit PageProxy(QObject *parent);

    QHash<QByteArray, QUrl> m_origins;
};

} // namespace gpuperch
