#include "tests/support/process.h"

#include "base/shellwords.h"
#include "tests/support/await.h"

#include <QHostAddress>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QNetworkRequest>
#include <QTcpSocket>

#include <sys/prctl.h>

#include <csignal>

namespace gpuperch::test {

Process::Process(const QString &program, const QStringList &arguments, const QByteArray &input)
{
    // So that a test that crashes leaves no server running.
    m_process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
    m_process.start(program, arguments);
    m_process.write(input);
    m_process.closeWriteChannel();
}

Process::~Process()
{
    m_process.kill();
    m_process.waitForFinished();
}

QString Process::nextLine()
{
    std::ignore = eventually([this] { return m_process.canReadLine() || m_process.state() == QProcess::NotRunning; });
    return QString::fromUtf8(m_process.readLine()).trimmed();
}

bool Process::comesToSay(const QString &text)
{
    QString said;
    const bool hasSaid = eventually([&] { return said.append(m_process.readAllStandardError()).contains(text); });
    if (!hasSaid)
        qWarning().noquote() << said;
    return hasSaid;
}

Outcome Process::finish()
{
    const bool hasEnded = eventually([this] { return m_process.state() == QProcess::NotRunning; }, 2);
    const bool isOrderly = hasEnded && m_process.error() == QProcess::UnknownError;
    return {isOrderly ? m_process.exitCode() : -1, m_process.readAllStandardOutput(), m_process.readAllStandardError()};
}

Outcome Process::interrupt()
{
    if (m_process.processId() > 0)
        kill(static_cast<pid_t>(m_process.processId()), SIGINT);
    return finish();
}

QString gpuperchPath()
{
    return QCoreApplication::applicationDirPath() + "/gpuperch";
}

QStringList wordsIn(const QString &line)
{
    return splitShellWords(line).value().words;
}

Outcome runGpuperch(const QString &line, const QByteArray &input)
{
    return Process(gpuperchPath(), wordsIn(line), input).finish();
}

QByteArray fetch(const QUrl &url)
{
    QNetworkAccessManager http;
    http.setProxy(QNetworkProxy::NoProxy);
    QNetworkReply *reply = http.get(QNetworkRequest(url));
    const bool arrived = eventually([reply] { return reply->isFinished(); }, 2);
    return arrived && reply->error() == QNetworkReply::NoError ? reply->readAll() : QByteArray();
}

bool isListening(int port)
{
    QTcpSocket socket;
    socket.setProxy(QNetworkProxy::NoProxy);
    socket.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(port));
    return socket.waitForConnected();
}

} // namespace gpuperch::test
