#pragma once

#include <QHash>
#include <QObject>
#include <QTimer>

#include <curl/curl.h>

#include <functional>

class QSocketNotifier;

namespace gpuperch::net {

/// libcurl's multi handle, driven by the Qt event loop of the network thread. Used on that thread only.
class MultiHandle : public QObject
{
public:
    MultiHandle();
    ~MultiHandle() override;

    /// `done` runs once, when the transfer ends or a connect-only handle has connected.
    void add(CURL *easy, const std::function<void(CURLcode)> &done);
    void remove(CURL *easy);

private:
    struct Notifiers
    {
        QSocketNotifier *read = nullptr;
        QSocketNotifier *write = nullptr;
    };

    void watchSocket(curl_socket_t socket, int interest);
    void advance(curl_socket_t socket, int events);

    CURLM *m_multi = nullptr;
    QTimer m_timer{this};
    QHash<curl_socket_t, Notifiers> m_notifiers;
    QHash<CURL *, std::function<void(CURLcode)>> m_waiting;
};

} // namespace gpuperch::net
