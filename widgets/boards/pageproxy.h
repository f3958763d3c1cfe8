#pragma once

#include <QHash>
#include <QTcpServer>
#include <QUrl>

namespace gpuperch {

/// The browser engine's only way to the network: an HTTP proxy on loopback, at which each page's pass opens one host
/// and port. Qt's request interceptor alone will not do: it sees a redirect only once that is being followed, and
/// never sees WebRTC, WebTransport or the sockets of shared and service workers.
class PageProxy : public QTcpServer
{
public:
    /// There is one, since the engine takes its proxy only as it starts.
    [[nodiscard]] static PageProxy &instance();

    /// The flags that confine Chromium to this proxy.
    [[nodiscard]] QByteArray engineFlags() const;
    /// A user name, for an empty password, that reaches `origin` while `owner` lives.
    [[nodiscard]] QString issuePass(const QUrl &origin, QObject *owner);
    /// For the value of a Proxy-Authorization header. Empty if it is no pass.
    [[nodiscard]] QUrl originFor(const QByteArray &authorization) const { return m_origins.value(authorization); }

private:
    explicit PageProxy(QObject *parent);

    QHash<QByteArray, QUrl> m_origins;
};

} // namespace gpuperch
