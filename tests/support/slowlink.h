#pragma once

#include "tests/support/process.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace gpuperch::test {

/// A way to the server of $KUBECONFIG that passes 2 MB/s on each connection.
class SlowLink
{
public:
    SlowLink()
    {
        QString config = readFile(qEnvironmentVariable("KUBECONFIG"));
        const QRegularExpression port(R"((?<=127\.0\.0\.1:)\d+)");
        m_relay.emplace("python3",
                        QStringList{sourcePath("tests/programs/slowlink.py"), port.match(config).captured()});
        m_kubeconfig = writeFile("slow-kubeconfig", config.replace(port, m_relay->nextLine()).toUtf8());
        m_processId = m_relay->nextLine();
    }

    [[nodiscard]] const QString &kubeconfig() const { return m_kubeconfig; }
    /// The arguments of `env` that run gpuperch over it.
    [[nodiscard]] QStringList gpuperch(const QString &line) const
    {
        return QStringList{"KUBECONFIG=" + m_kubeconfig, gpuperchPath()} + wordsIn(line);
    }
    /// Ends every connection that is open.
    void cut() const { std::ignore = Process("sh", {"-c", "kill -USR1 " + m_processId}).finish(); }

private:
    std::optional<Process> m_relay;
    QString m_kubeconfig;
    QString m_processId;
};

} // namespace gpuperch::test
