#pragma once

#include "net/networkthread.h"

#include <QThread>

#include <any>

namespace gpuperch::k8s {

/// An object that runs on a Worker's thread and sends results to another thread. Worker::run() takes ownership of it.
class Publisher : public QObject
{
    Q_OBJECT

public:
    /// Runs on the worker's thread, before anything else does.
    virtual void start() = 0;

signals:
    /// The result may be of any type, since a signal cannot be a template. Worker::run() restores the type.
    void published(const std::any &result);
};

/// A thread for decoding and joining lists, so that they hold up neither the window nor the sockets. It starts when it
/// is first needed, and must outlive the owners that it was given.
class Worker
{
public:
    Worker();
    ~Worker();
    Q_DISABLE_COPY_MOVE(Worker)

    [[nodiscard]] bool isCurrentThread() const;

    /// Starts `publisher` on the thread, and hands each `Value` that it publishes to `take` on `owner`'s thread. The
    /// publisher is destroyed, on the worker's thread, after `owner` is.
    template <typename Value>
    void run(std::unique_ptr<Publisher> publisher, QObject *owner, std::function<void(const Value &)> take)
    {
        subscribe(std::move(publisher), owner,
                  [take = std::move(take)](const std::any &result) { take(std::any_cast<const Value &>(result)); });
    }

private:
    void subscribe(std::unique_ptr<Publisher> publisher, QObject *owner, std::function<void(const std::any &)> take);

    QThread m_thread;
    QObject m_resident;
};

} // namespace gpuperch::k8s
