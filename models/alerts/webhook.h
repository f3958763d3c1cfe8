#pragma once

#include "models/alerts/alertlog.h"

#include <QUrl>

namespace gpuperch {

namespace net {
class NetworkThread;
struct Response;
} // namespace net

/// Reads a webhook's address. The address is a secret, so the error does not repeat it.
[[nodiscard]] Result<QUrl> webhookUrlFrom(const QString &text);
/// Returns the name of a webhook's audience in the AlertLog, from which its address cannot be told.
[[nodiscard]] QString audienceOf(const QUrl &webhook);

/// POSTs a log's alerts in their order, and tries each again until the receiver has taken it. It works on the main
/// thread. The log and the network must outlive it.
class Webhook : public QObject
{
    Q_OBJECT

public:
    Webhook(QUrl url, AlertLog &log, net::NetworkThread &network);

    /// Begins no more requests, and calls `done` once none is under way. A request that is cut short may have arrived,
    /// and would be sent a second time.
    void finish(QObject *owner, const Callback<void> &done);

signals:
    /// Emitted when the receiver begins to fail or fails in another way, and when it works again.
    void warned(const QString &message);
    void finished();

private:
    void sendNext();
    void conclude(const AlertLog::Entry &entry, const net::Response &response);

    const QUrl m_url;
    AlertLog &m_log;
    net::NetworkThread &m_network;
    Timer m_timer;
    bool m_isWaitingForNews = false;
    bool m_isSending = false;
    int m_failures = 0;
    std::optional<qint64> m_unrecordedId;
    QString m_trouble;
    bool m_isFinishing = false;
};

} // namespace gpuperch
