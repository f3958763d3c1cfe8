#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>
#include <QRandomGenerator>
#include <QTcpServer>

using namespace gpuperch;
using namespace gpuperch::test;

class SshTest : public QObject
{
    Q_OBJECT

    [[nodiscard]] Outcome openSsh(const QString &program, const QStringList &arguments,
                                  const QByteArray &input = {}) const
    {
        // The block has to do without the variables of the shell in which it was made.
        return Process("env", QStringList{"-u", "KUBECONFIG", program, "-F", m_config} + arguments, input).finish();
    }

    [[nodiscard]] Outcome ssh(const QString &command, const QByteArray &input = {}) const
    {
        return openSsh("ssh", {"box.gpuperch", command}, input);
    }

    static QString freePort()
    {
        QTcpServer server;
        return server.listen(QHostAddress::LocalHost) ? QString::number(server.serverPort()) : QString();
    }

    std::optional<TestNamespace> m_space;
    QString m_config;

private slots:
    void initTestCase()
    {
        m_space.emplace();
        m_space->becomeUserWith(documentedRules());
        writeFile("code/page", "served\n");
        VERIFY_STATUS(runGpuperch("run box --interactive -e WORD=hello -i gpuperch.local/busybox:1 --code "
                                  + QDir::home().filePath("code")),
                      0);
        VERIFY_STATUS(runGpuperch("wait box --for running"), 0);
        m_config = writeFile("ssh-config", runGpuperch("ssh-config box").out.toUtf8());
    }

    void cleanupTestCase() { m_space.reset(); }

    void aCommandHasItsStreamsStatusAndEnvironment()
    {
        const Outcome outcome = ssh("echo $WORD; cat - page; echo trouble >&2; exit 3", "typed\n");
        QCOMPARE(outcome.status, 3);
        QCOMPARE(outcome.out, "hello\ntyped\nserved\n");
        QCOMPARE(outcome.err, "trouble\n");
        VERIFY_CONTAINS(openSsh("ssh", {"-tt", "box.gpuperch"}, "tty; exit\n").out, "/dev/pts/");
        QCOMPARE(runGpuperch("ssh box -- 'echo $WORD | cat'").out, "hello\n");
        VERIFY_STATUS(runGpuperch("ssh box -- sh -c 'exit 4'"), 4);
    }

    void aTerminalIsHungUpWhenItsClientGoes()
    {
        const auto isRunning = [this] { return ssh("ps").out.contains("sleep 778"); };
        std::optional<Process> client(std::in_place, "ssh",
                                      QStringList{"-F", m_config, "-tt", "box.gpuperch", "sleep 778"});
        QVERIFY(eventually([&] { return isRunning() && ssh("ps").out.contains("cat\n"); }));
        client.reset();
        QVERIFY(eventually(std::not_fn(isRunning)));
    }

    void scpCarriesAnyBytesAndNamesBothWays()
    {
        QByteArray bytes(12'000'004, 0);
        QRandomGenerator(1).fillRange(reinterpret_cast<quint32 *>(bytes.data()), bytes.size() / 4);
        writeFile("up/big", bytes);
        writeFile("up/empty", {});
        const QString script = writeFile("up/sub/-it's $a b", "x");
        QFile::setPermissions(script, QFile::Permissions::fromInt(0x5550));
        VERIFY_STATUS(Process("touch", {"-d", "2020-02-03 04:05:06", script}).finish(), 0);
        VERIFY_STATUS(openSsh("scp", {"-rp", QDir::home().filePath("up"), "box.gpuperch:sent"}), 0);
        VERIFY_STATUS(openSsh("scp", {"-rp", "box.gpuperch:sent", QDir::home().filePath("down")}), 0);
        VERIFY_STATUS(Process("diff", {"-r", QDir::home().filePath("up"), QDir::home().filePath("down")}).finish(), 0);
        const QFileInfo back(QDir::home().filePath("down/sub/-it's $a b"));
        QCOMPARE(back.lastModified(), QFileInfo(script).lastModified());
        QVERIFY(back.isExecutable());

        VERIFY_STATUS(openSsh("scp", {writeFile("short", "short"), "box.gpuperch:sent/big"}), 0);
        QCOMPARE(ssh("cat sent/big").out, "short");
        QCOMPARE(ssh("cat | wc -c", bytes).out.trimmed(), "12000004");
        VERIFY_STATUS(openSsh("scp", {QDir::home().filePath("up/big"), "box.gpuperch:/dev/full"}), 1);
        VERIFY_CONTAINS(openSsh("scp", {"box.gpuperch:missing", QDir::homePath()}).err, "No such file");
    }

    void sftpManagesFiles()
    {
        const Outcome outcome =
            openSsh("sftp", {"-b", "-", "box.gpuperch"},
                    "mkdir /tmp/d\ncd /tmp/d\nput " + writeFile("one", "12").toUtf8() + "\nreput "
                        + writeFile("longer", "12345").toUtf8()
                        + " one\nrename one two\nln -s two link\nchmod 600 two\nls -l\nrm link\n-rmdir /tmp/d\n");
        VERIFY_STATUS(outcome, 0);
        VERIFY_CONTAINS(outcome.out, "\nlrwxrwxrwx ");
        VERIFY_CONTAINS(outcome.out, "\n-rw------- ");
        QCOMPARE(ssh("cd /tmp/d; ls; cat two").out, "two\n12345");
    }

    void forwardsPortsOfThePodAndBeyond()
    {
        const QString address = ssh("httpd -p 8080; hostname -i").out.trimmed();
        const QString local = freePort();
        const QString socks = freePort();
        const Process tunnel("ssh",
                             {"-F", m_config, "-N", "-L", local + ":localhost:8080", "-D", socks, "box.gpuperch"});
        QVERIFY(eventually([&] { return fetch(QUrl("http://127.0.0.1:" + local + "/page")) == "served\n"; }));
        for (const QString &host : {QString("localhost"), address})
            QCOMPARE(Process("curl", {"-sS", "--noproxy", "", "--socks5-hostname", "127.0.0.1:" + socks,
                                      "http://" + host + ":8080/page"})
                         .finish()
                         .out,
                     "served\n");
    }

    void aJobThatIsNotThereIsNamed()
    {
        VERIFY_STATUS(runGpuperch("ssh-config nothing"), 1);
        VERIFY_STATUS(runGpuperch("ssh-config box --read-only"), 1);
        VERIFY_STATUS(runGpuperch("delete box"), 0);
        QVERIFY(eventually([this] { return ssh("true").err.contains("box"); }));
    }
};

REGISTER_SUITE(SshTest);
#include "sshtest.moc"
