#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

using namespace gpuperch;
using namespace gpuperch::test;

class ShellTest : public QObject
{
    Q_OBJECT

private slots:
    void execGivesTheStreamsAndStatusOfItsCommand()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        VERIFY_STATUS(runGpuperch(QString("submit run --workers 2") + sleeper), 0);
        QCOMPARE(valueAt(describeWhen("run", "state", "Running"), "state"), "Running");

        const Outcome ran = runGpuperch("exec run --pod worker-1 -- sh -c 'echo $RANK; echo oops >&2; exit 42'");
        QCOMPARE(std::tuple(ran.status, ran.out, ran.err), std::tuple(42, "1\n", "oops\n"));
        QCOMPARE(runGpuperch("exec run hostname").out, "run-0\n");
        QCOMPARE(runGpuperch("exec -i run -- wc -c", QByteArray(5'000'000, 'x')).out, "5000000\n");
        const Outcome shell = runGpuperch("bash run", "echo $((6 * 7)); exit 3\n");
        QCOMPARE(std::tuple(shell.status, shell.out), std::tuple(3, "42\n"));

        VERIFY_CONTAINS(runGpuperch("exec run -- nvidia-smi").err, "nvidia-smi");
        VERIFY_STATUS(runGpuperch("exec run"), 2);
        VERIFY_STATUS(runGpuperch("--read-only exec run -- true"), 1);
        VERIFY_CONTAINS(runGpuperch("exec nothing -- true").err, "There is no job nothing");
    }

    void connectLogsInToJupyterWhoeverChoseItsToken()
    {
        const TestNamespace space;
        const QString jupyter =
            QString(" --interactive --port 8888 -e HOME=/tmp -i %1 --command -- jupyter server --allow-root")
                .arg(toolsImage);
        VERIFY_STATUS(runGpuperch("submit made-up" + jupyter), 0);
        VERIFY_STATUS(runGpuperch("submit given -e JUPYTER_TOKEN=chosen" + jupyter + " --ServerApp.base_url=/team/a"),
                      0);
        for (const QString name : {"made-up", "given"}) {
            Process forward(gpuperchPath(), {"connect", name});
            const QUrl page(forward.nextLine());
            QUrl contents = page.resolved(QUrl("api/contents"));
            QCOMPARE(fetch(contents), "");
            contents.setQuery(page.query());
            VERIFY_CONTAINS(fetch(contents), "directory");
        }
    }
};

REGISTER_SUITE(ShellTest);

#include "shelltest.moc"
