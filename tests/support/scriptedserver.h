#pragma once

#include <QPointer>
#include <QTcpServer>
#include <QTcpSocket>
#include <QUrl>

#include <deque>

namespace gpuperch::test {

/// A plain HTTP server on loopback whose every answer the test writes, for faults that a real API server will not
/// produce on demand.
class ScriptedServer
{
public:
    struct Exchange
    {
        QByteArray method;
        QString target;
        QByteArray body;
        QPointer<QTcpSocket> socket;

        void answer(int status, const QByteArray &reply) const;
        /// Begins a reply that ends when the connection does.
        void begin(int status = 200) const;
        void write(const QByteArray &bytes) const;
        void close() const;
    };

    ScriptedServer();

    [[nodiscard]] QUrl url() const;
    /// Waits for the next request.
    [[nodiscard]] Exchange next();

private:
    void read(QTcpSocket *socket);

    QTcpServer m_server;
    std::deque<Exchange> m_waiting;
};

} // namespace gpuperch::test
