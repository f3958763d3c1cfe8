#include "net/networkthread.h"

#include "net/multihandle.h"

#include <QCoreApplication>
#include <QEventLoop>

#include <future>

namespace gpuperch::net {

NetworkThread::NetworkThread()
{
    std::promise<std::pair<MultiHandle *, QEventLoop *>> made;
    auto parts = made.get_future();
    m_thread = std::thread([made = std::move(made)]() mutable {
        QEventLoop loop;
        MultiHandle handle;
        made.set_value({&handle, &loop});
        loop.exec();
        // Every transfer goes before the multi handle.
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    });
    std::tie(m_multi, m_loop) = parts.get();
}

NetworkThread::~NetworkThread()
{
    QMetaObject::invokeMethod(m_loop, &QEventLoop::quit);
    m_thread.join();
}

QThread *NetworkThread::thread() const
{
    return m_multi->thread();
}

void NetworkThread::destroyNow(Remote<QObject> object)
{
    QMetaObject::invokeMethod(m_multi, [&object] { delete object.release(); }, Qt::BlockingQueuedConnection);
}

void NetworkThread::distrustIdleConnections()
{
    QMetaObject::invokeMethod(m_multi, &MultiHandle::distrustIdleConnections);
}

void NetworkThread::whenReconnecting(QObject *owner, std::function<void()> onReconnecting)
{
    QObject::connect(m_multi, &MultiHandle::reconnecting, owner, std::move(onReconnecting));
}

void NetworkThread::reconnect(const QUrl &server)
{
    QMetaObject::invokeMethod(m_multi, [multi = m_multi, server] { multi->reconnect(server); });
}

} // namespace gpuperch::net
