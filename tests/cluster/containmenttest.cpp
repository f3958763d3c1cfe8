#include "tests/support/await.h"
#include "tests/support/hostilejob.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QRegularExpression>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class ContainmentTest : public QObject
{
    Q_OBJECT

private slots:
    void theClustersTextCannotDriveTheTerminal()
    {
        const TestNamespace space;
        // A title, the clipboard, a reset, a query and a cleared screen, in 7 and in 8 bits.
        const QByteArray text = "MARK\\u001b]0;t\\u0007\\u001b]52;c;eA==\\u001b\\\\\\u001bc\\u001bP$qm\\u001b\\\\"
                                "\\u001b\\u0005[2J\\u009b2J\\u009d0;t\\u009c\\u007f";
        VERIFY_STATUS(space.kubectl("create -f -", hostileJob(text)), 0);
        QCOMPARE(valueAt(describeWhen("evil", "state", "Failed"), "state"), "Failed");
        const QString manifest = writeFile("evil.json", hostileJob(text).replace("evil", "next"));
        const QString refused = writeFile("refused.json", hostileJob(text).replace("Never", text));

        const QRegularExpression control("[^\\P{Cc}\\r\\n\\t]");
        for (const QString &line : QStringList{"list -o json", "list -o yaml", "describe evil", "describe evil -o json",
                                               "describe evil -o yaml", "manifest evil", "manifest evil -o json",
                                               "logs evil", "submit --dry-run -o json -f " + manifest,
                                               "submit --dry-run -f " + manifest, "submit -f " + refused}) {
            const QString shown =
                Process("script", {"-qc", '\'' + gpuperchPath() + "' " + line, "/dev/null"}).finish().out;
            QVERIFY2(shown.contains("MARK") && !shown.contains(control), qUtf8Printable(line + ": " + shown));
        }
        QCOMPARE(valueAt(runGpuperch("manifest evil -o json").json(), "metadata.annotations.gpuperch/owner"),
                 valueAt(space.get("job evil"), "metadata.annotations.gpuperch/owner"));
    }

    void aForwardRefusesAnotherUserAndNamesTheWayRound()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit web") + shellScript
                                  + "'echo hello > /tmp/a; trap exit TERM; httpd -f -p 8080 -h /tmp & wait'"),
                      0);
        for (const bool isOpen : {false, true}) {
            Process forward("env",
                            QStringList{QString("GPUPERCH_ALLOW_OTHER_USERS=") + (isOpen ? "1" : ""), gpuperchPath()}
                                + wordsIn("port-forward web --port 0:8080"));
            const QString port = QRegularExpression(":(\\d+) ").match(forward.nextLine()).captured(1);
            QVERIFY(!port.isEmpty());
            QVERIFY(eventually([&] { return fetch(QUrl("http://127.0.0.1:" + port + "/a")) == "hello\n"; }));
            const QString visit =
                "exec 3<>/dev/tcp/127.0.0.1/" + port + "; printf 'GET /a HTTP/1.0\r\n\r\n' >&3; cat <&3";
            const Outcome other = Process(sourcePath("tests/support/as-other-user"), {"bash", "-c", visit}).finish();
            QCOMPARE(other.out.contains("hello"), isOpen);
            QVERIFY(isOpen || forward.comesToSay("start gpuperch with GPUPERCH_ALLOW_OTHER_USERS=1"));
        }
    }
};

REGISTER_SUITE(ContainmentTest);
#include "containmenttest.moc"
