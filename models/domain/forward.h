#pragma once

#include "base/result.h"
#include "net/http.h"

#include <QObject>

namespace gpuperch {

/// The state of the pod at the far end of a forward.
struct ForwardStatus
{
    enum Stage {
        Locating,   ///< Still asking the cluster.
        Scheduling, ///< Waiting for a node.
        Pulling,    ///< Fetching the image.
        Starting,   ///< Setting up the container.
        Open,       ///< There is a running pod to connect to.
        Ended,      ///< No pod will come; `error` says why.
    };

    Stage stage = Locating;
    QString message;
    /// With Ended, the cause. Otherwise an error that waiting alone will not clear, though the forward keeps trying.
    std::optional<Error> error;
    QString logDir;            ///< The TensorBoard's logs directory.
    QString pathPrefix;        ///< The TensorBoard's path prefix: empty, or "/prefix".
    bool belongsToJob = false; ///< The TensorBoard's logs directory is a job's, and can be changed.

    bool operator==(const ForwardStatus &) const = default;
};

[[nodiscard]] inline Error portRefusal(quint16 localPort, const QString &detail)
{
    return {Error::Taken,
            Tr::tr("Cannot listen on the local port %1. Choose another, or 0 for any free one.").arg(localPort),
            detail};
}

/// A local port that leads to a job, whichever pod is serving it. Destroying it closes the port. It refuses HTTP
/// requests that another site's page makes, and passes every other protocol. It lives on the main thread, as a child of
/// the `owner` given to Forwards; its sockets are on the network thread.
class Forward : public QObject
{
    Q_OBJECT

public:
    /// `network` must outlive it.
    explicit Forward(net::NetworkThread &network, QObject *parent = nullptr) : QObject(parent), m_network(network) {}

    [[nodiscard]] virtual quint16 localPort() const = 0;
    /// From now on, new connections are passed on unread, whatever their Host or Origin.
    virtual void makePlainPipe() {}
    /// Looks in the log of the TensorBoard at the far end for an error, such as a bucket that it cannot read. The
    /// callback runs only if there is one.
    virtual void findLogError(QObject *owner, std::function<void(const Error &)> found) = 0;
    /// Reports the path and query that open the far end's web page logged in, if its pod reveals them; otherwise "/".
    virtual void findEntry(QObject *owner, std::function<void(const QString &)> found) = 0;
    [[nodiscard]] const ForwardStatus &status() const { return m_status; }

    /// Returns the local address of the far end's root, with any path prefix and a final slash.
    [[nodiscard]] QUrl rootUrl() const;
    /// Makes an HTTP request of the far end. Its URL is relative to rootUrl(). A redirect is never followed, since a
    /// pod must not be able to send this computer anywhere else.
    void send(net::Request request, QObject *owner, net::ResponseHandler onResponse);

signals:
    void statusChanged();
    /// Emitted when one connection could not be forwarded. The forward stays open.
    void connectionFailed(const gpuperch::Error &error);

protected:
    void setStatus(const ForwardStatus &status)
    {
        if (std::exchange(m_status, status) != status)
            emit statusChanged();
    }

private:
    net::NetworkThread &m_network;
    ForwardStatus m_status;
};

} // namespace gpuperch
