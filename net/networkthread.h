#pragma once

#include <QThread>
#include <QUrl>

#include <memory>
#include <thread>

class QEventLoop;

namespace gpuperch::net {

class MultiHandle;

struct DeleteLater
{
    // In Qt 6.4, deleteLater() writes to flags that the object's own thread uses without a lock.
    void operator()(QObject *object) const
    {
        QMetaObject::invokeMethod(object, &QObject::deleteLater, Qt::QueuedConnection);
    }
};

/// Owns an object that lives on another thread, and has that thread destroy it.
template <typename T>
using Remote = std::unique_ptr<T, DeleteLater>;

/// The one thread that uses sockets. It must outlive everything started on it.
class NetworkThread
{
public:
    NetworkThread();
    ~NetworkThread();
    Q_DISABLE_COPY_MOVE(NetworkThread)

    /// Moves a parentless object of the calling thread onto this one.
    template <typename T>
    [[nodiscard]] Remote<T> adopt(std::unique_ptr<T> object)
    {
        object->moveToThread(thread());
        return Remote<T>(object.release());
    }

    /// Destroys an adopted object and waits for that, which is brief because this thread never blocks.
    void destroyNow(Remote<QObject> object);

    // These two call the MultiHandle functions of the same names. Any thread may call them.
    void distrustIdleConnections();
    void reconnect(const QUrl &server = {});
    /// Calls `onReconnecting` after each reconnect(), and when the computer has woken, for as long as `owner` lives.
    void whenReconnecting(QObject *owner, std::function<void()> onReconnecting);

    [[nodiscard]] MultiHandle &multi() const { return *m_multi; }

private:
    [[nodiscard]] QThread *thread() const;

    // QThread::wait() returns before OpenSSL has freed what it keeps for the thread, which a program that then exits
    // frees a second time. A std::thread can be joined.
    std::thread m_thread;
    MultiHandle *m_multi = nullptr;
    QEventLoop *m_loop = nullptr;
};

} // namespace gpuperch::net
