#include "k8s/cache/worker.h"

namespace gpuperch::k8s {

namespace {

class Subscription : public QObject
{
public:
    using Take = std::function<void(const std::any &)>;

    Subscription(Publisher *publisher, Take take, QObject *owner)
        : QObject(owner), m_publisher(publisher), m_take(std::make_shared<const Take>(std::move(take)))
    {
        // The worker may be the one to destroy the slot, which therefore owns nothing. The copy is for a callback that
        // destroys its owner.
        connect(publisher, &Publisher::published, this,
                [this](const std::any &result) { (*std::shared_ptr(m_take))(result); });
    }

    // QObject's own destructor would do it too late, when the worker may be destroying the publisher.
    ~Subscription() override { m_publisher->disconnect(this); }
    Q_DISABLE_COPY_MOVE(Subscription)

private:
    const net::Remote<Publisher> m_publisher;
    const std::shared_ptr<const Take> m_take;
};

} // namespace

Worker::Worker()
{
    m_thread.setObjectName("lists");
    m_resident.moveToThread(&m_thread);
}

Worker::~Worker()
{
    // This is queued behind the deletion of every publisher.
    QMetaObject::invokeMethod(&m_resident, [this] { m_thread.quit(); });
    m_thread.wait();
}

bool Worker::isCurrentThread() const
{
    return QThread::currentThread() == &m_thread;
}

void Worker::subscribe(std::unique_ptr<Publisher> publisher, QObject *owner, std::function<void(const std::any &)> take)
{
    m_thread.start();
    Publisher *running = publisher.release();
    running->moveToThread(&m_thread);
    new Subscription(running, std::move(take), owner);
    QMetaObject::invokeMethod(running, &Publisher::start);
}

} // namespace gpuperch::k8s
