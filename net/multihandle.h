#pragma once

#include <QElapsedTimer>
#include <QHash>
#include <QObject>
#include <QTimer>
#include <QUrl>

#include <curl/curl.h>

#include <functional>

class QSocketNotifier;

namespace gpuperch::net {

/// Drives libcurl's multi handle from the Qt event loop. NetworkThread owns it, and it is used on that thread only.
class MultiHandle : public QObject
{
    Q_OBJECT

public:
    MultiHandle();
    ~MultiHandle() override;

    /// `done` runs once, when the transfer ends or a connect-only handle has connected.
    void add(CURL *easy, const std::function<void(CURLcode)> &done);
    void remove(CURL *easy);
    /// Keeps the connections that are now idle from being used again, since they may have died unnoticed.
    void distrustIdleConnections();
    /// Stops reusing the idle connections and ends every stream from `server`, or from all servers if it is empty, so
    /// that its reader resumes on a new connection.
    void reconnect(const QUrl &server = {});

signals:
    void reconnecting(const QUrl &server);

private:
    struct Notifiers
    {
        QSocketNotifier *read = nullptr;
        QSocketNotifier *write = nullptr;
    };

    void watchSocket(curl_socket_t socket, int interest);
    void advance(curl_socket_t socket, int events);
    void noticeSleep();

    CURLM *m_multi = nullptr;
    QTimer m_timer{this};
    QTimer m_tick{this};
    std::chrono::system_clock::time_point m_lastTick;
    QElapsedTimer m_sinceDistrust;
    QHash<curl_socket_t, Notifiers> m_notifiers;
    QHash<CURL *, std::function<void(CURLcode)>> m_waiting;
};

} // namespace gpuperch::net
