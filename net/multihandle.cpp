#include "net/multihandle.h"

#include <QSocketNotifier>

namespace gpuperch::net {

using namespace std::chrono_literals;

namespace {

constexpr auto tickInterval = 3s;
constexpr auto shortestSleep = 10s;
// Routers and load balancers forget a connection that is idle for much longer.
constexpr qint64 maxIdleSeconds = 50;

} // namespace

MultiHandle::MultiHandle() : m_lastTick(std::chrono::system_clock::now())
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    m_multi = curl_multi_init();

    const curl_socket_callback onSocket = [](CURL *, curl_socket_t socket, int interest, void *self, void *) {
        static_cast<MultiHandle *>(self)->watchSocket(socket, interest);
        return 0;
    };
    const curl_multi_timer_callback onTimer = [](CURLM *, long milliseconds, void *timer) {
        if (milliseconds < 0)
            static_cast<QTimer *>(timer)->stop();
        else
            static_cast<QTimer *>(timer)->start(std::chrono::milliseconds(milliseconds));
        return 0;
    };
    curl_multi_setopt(m_multi, CURLMOPT_SOCKETFUNCTION, onSocket);
    curl_multi_setopt(m_multi, CURLMOPT_SOCKETDATA, this);
    curl_multi_setopt(m_multi, CURLMOPT_TIMERFUNCTION, onTimer);
    curl_multi_setopt(m_multi, CURLMOPT_TIMERDATA, &m_timer);

    m_timer.setSingleShot(true);
    // libcurl does not ask again after a timer that fires early, as a coarse one may.
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, [this] { advance(CURL_SOCKET_TIMEOUT, 0); });
    connect(&m_tick, &QTimer::timeout, this, &MultiHandle::noticeSleep);
    m_tick.start(tickInterval);
}

MultiHandle::~MultiHandle()
{
    curl_multi_cleanup(m_multi);
    curl_global_cleanup();
}

void MultiHandle::add(CURL *easy, const std::function<void(CURLcode)> &done)
{
    // libcurl counts whole seconds, and takes a connection that has been idle for no more than it is given.
    const qint64 trustedSeconds = m_sinceDistrust.isValid() ? m_sinceDistrust.elapsed() / 1000 - 1 : maxIdleSeconds;
    curl_easy_setopt(easy, CURLOPT_MAXAGE_CONN,
                     static_cast<long>(std::clamp<qint64>(trustedSeconds, 0, maxIdleSeconds)));
    if (trustedSeconds < 0)
        curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, 1L);
    m_waiting.insert(easy, done);
    curl_multi_add_handle(m_multi, easy);
}

void MultiHandle::remove(CURL *easy)
{
    m_waiting.remove(easy);
    curl_multi_remove_handle(m_multi, easy);
}

void MultiHandle::distrustIdleConnections()
{
    m_sinceDistrust.start();
}

void MultiHandle::reconnect(const QUrl &server)
{
    distrustIdleConnections();
    emit reconnecting(server);
}

// Timers, and so every timeout, stand still while the computer sleeps; the time of day does not.
void MultiHandle::noticeSleep()
{
    const auto now = std::chrono::system_clock::now();
    if (now - std::exchange(m_lastTick, now) > shortestSleep)
        reconnect();
}

void MultiHandle::watchSocket(curl_socket_t socket, int interest)
{
    if (interest == CURL_POLL_REMOVE) {
        const Notifiers notifiers = m_notifiers.take(socket);
        for (QSocketNotifier *notifier : {notifiers.read, notifiers.write}) {
            if (notifier) {
                notifier->setEnabled(false);
                notifier->deleteLater();
            }
        }
        return;
    }

    const auto makeNotifier = [this, socket](QSocketNotifier::Type type, int event) {
        auto *notifier = new QSocketNotifier(socket, type, this);
        connect(notifier, &QSocketNotifier::activated, this, [this, socket, event] { advance(socket, event); });
        return notifier;
    };
    Notifiers &notifiers = m_notifiers[socket];
    if (!notifiers.read) {
        notifiers.read = makeNotifier(QSocketNotifier::Read, CURL_CSELECT_IN);
        notifiers.write = makeNotifier(QSocketNotifier::Write, CURL_CSELECT_OUT);
    }
    notifiers.read->setEnabled(interest & CURL_POLL_IN);
    notifiers.write->setEnabled(interest & CURL_POLL_OUT);
}

void MultiHandle::advance(curl_socket_t socket, int events)
{
    int count = 0;
    curl_multi_socket_action(m_multi, socket, events, &count);
    while (const CURLMsg *message = curl_multi_info_read(m_multi, &count)) {
        if (message->data.result == CURLE_OPERATION_TIMEDOUT)
            distrustIdleConnections();
        if (const auto done = m_waiting.take(message->easy_handle))
            done(message->data.result);
    }
}

} // namespace gpuperch::net
