#include "base/json.h"
#include "tests/support/await.h"
#include "tests/support/exporter.h"
#include "tests/support/queueprobe.h"
#include "tests/support/roles.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

class AccessTest : public QObject
{
    Q_OBJECT

    static QString reporting(int use)
    {
        return QString("cd /tmp; echo \"DCGM_FI_DEV_GPU_UTIL{gpu=\\\"0\\\",UUID=\\\"GPU-0\\\"} %1\" > metrics; httpd "
                       "-f -p 9400")
            .arg(use);
    }

private slots:
    void theDocumentedRoleIsEnoughInOneNamespace()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        const Outcome submitted = runGpuperch(QString("submit run -g 1 --pvc :1Gi:/logs --tensorboard") + trainer);
        VERIFY_STATUS(submitted, 0);
        QCOMPARE(submitted.err, "");

        Process forward(gpuperchPath(), {"tensorboard", "run"});
        const QUrl board(forward.nextLine());
        QVERIFY(eventually([&] { return newestStep(board) > 0; }, 200));
        QCOMPARE(valueAt(runGpuperch("list -o json").json(), "0.owner"),
                 "system:serviceaccount:" + space.name() + ":user");

        const Outcome elsewhere = runGpuperch("list -n default");
        VERIFY_STATUS(elsewhere, 1);
        VERIFY_CONTAINS(elsewhere.err, "You may not see the jobs in default");

        VERIFY_STATUS(runGpuperch("delete run"), 0);
        VERIFY_STATUS(forward.finish(), 1);
    }

    void theDocumentedClusterRoleIsEnoughForAnAdmin()
    {
        TestNamespace space;
        const TestQueue queue(space);
        const TestExporter exporter(space, {"sh", "-c", reporting(55)});
        space.becomeUserWith(documentedRulesOf("gpuperch-utilisation"));
        const ClusterGrant admin(space, documentedRulesOf("gpuperch-admin"));

        QCOMPARE(lineWhen("clusterqueue", "shared", "1:waiter"), "1:waiter");
        for (const QString command :
             {"list -A", "list volumes -A", "list tensorboards -A", "gpus", "queues", "usage -A", "queues hold team",
              "queues priority waiter high", "describe waiter"}) {
            const Outcome outcome = runGpuperch(command);
            VERIFY_STATUS(outcome, 0);
            QVERIFY2(!(outcome.out + outcome.err).contains("may not"), qUtf8Printable(outcome.out + outcome.err));
        }
        QCOMPARE(valueAt(space.get("localqueue team"), "spec.stopPolicy"), "Hold");
        QCOMPARE(memberOf(valueAt(space.get("job waiter"), "metadata.labels"), "kueue.x-k8s.io/priority-class"),
                 "high");
        QVERIFY(eventually([] { return runGpuperch("gpus --utilisation").out.contains("55"); }, 200));
        VERIFY_STATUS(runGpuperch("delete waiter"), 1);
    }

    void aLabelDoesNotMakeAnExporter()
    {
        const auto reading = [] { return runGpuperch("gpus --utilisation -o json").json(); };
        const auto comesToSay = [&](const QString &text) {
            return eventually([&] { return textAt(reading(), "message").contains(text); }, 200);
        };
        const TestNamespace users;
        VERIFY_STATUS(
            runGpuperch(QString("submit mine -l app=nvidia-dcgm-exporter") + shellScript + '\'' + reporting(99) + '\''),
            0);
        QVERIFY(comesToSay("are ignored, because no DaemonSet runs it"));
        QCOMPARE(valueAt(reading(), "gpus"), JsonArray());

        const TestNamespace admins;
        const TestExporter exporter(admins, {"sh", "-c", reporting(5)});
        QVERIFY(eventually([&] { return valueAt(reading(), "gpus.0.usePercent") == 5; }, 200));
        const TestExporter rival(users, {"sh", "-c", reporting(99)});
        QVERIFY(comesToSay("so their readings are ignored"));
        QCOMPARE(valueAt(reading(), "gpus"), JsonArray());
    }

    void oneRefusedNamespaceDoesNotHideTheRest()
    {
        const TestNamespace closed;
        const TestNamespace open;
        TestNamespace home;
        for (const TestNamespace *space : {&closed, &open, &std::as_const(home)})
            VERIFY_STATUS(runGpuperch("submit run --pvc :1Gi:/logs -g 99 -n " + space->name() + sleeper), 0);
        home.becomeUserWith(documentedRules());
        grant(home, documentedRules(), open);
        const auto namespacesIn = [](const Outcome &outcome) {
            QSet<QString> names;
            for (const Json &row : asArray(outcome.json()))
                names.insert(textAt(row, "namespace"));
            return names;
        };

        const Outcome known = runGpuperch("list -A -o json -n " + closed.name());
        VERIFY_STATUS(known, 0);
        QCOMPARE(namespacesIn(known), QSet{home.name()});
        VERIFY_CONTAINS(known.err, "covers only " + home.name() + ". Refused: " + closed.name() + '.');

        const ClusterGrant listing(home, "- {apiGroups: [''], resources: [namespaces], verbs: [list]}");
        for (const QString noun : {"jobs", "volumes"}) {
            const Outcome all = runGpuperch("list -A -o json " + noun);
            QCOMPARE(namespacesIn(all) & (QSet{home.name(), open.name(), closed.name()}),
                     (QSet{home.name(), open.name()}));
            VERIFY_CONTAINS(all.err, "Refused: default, ");
        }
    }

    void eitherVerbOpensForwardsAndShells_data()
    {
        QTest::addColumn<QByteArray>("verb");
        QTest::newRow("create") << QByteArray("create");
        QTest::newRow("get") << QByteArray("get");
    }

    void eitherVerbOpensForwardsAndShells()
    {
        QFETCH(const QByteArray, verb);
        TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit web --pvc :1Gi:/data") + shellScript
                                  + "'echo hello > index.html; trap exit TERM; httpd -f -p 8080 & wait'"),
                      0);
        space.becomeUserWith(
            documentedRules().replace("pods/attach], verbs: [get, create]", "pods/attach], verbs: [" + verb + ']'));

        const Outcome shell = runGpuperch("exec web -- sh -c 'echo out; echo err >&2; exit 3'");
        VERIFY_STATUS(shell, 3);
        QCOMPARE(shell.out, "out\n");
        VERIFY_CONTAINS(shell.err, "err\n");
        const QString inTerminal =
            "stty rows 31 cols 97; " + gpuperchPath() + " exec -it web -- sh -c 'sleep 1; stty size'";
        VERIFY_CONTAINS(Process("script", {"--quiet", "--command", inTerminal, "/dev/null"}).finish().out, "31 97");
        VERIFY_STATUS(runGpuperch("cp " + writeFile("notes", "text") + " pvc/pvc-web-0:notes"), 0);
        QCOMPARE(runGpuperch("exec web -- cat /data/notes").out, "text");

        Process forward(gpuperchPath(), wordsIn("port-forward web --port 0:8080"));
        const QUrl page("http://" + forward.nextLine().section(' ', 2, 2));
        for (int request = 0; request < 3; ++request)
            QVERIFY(eventually([&] { return fetch(page) == "hello\n"; }));
        const Outcome doctor = runGpuperch("doctor");
        VERIFY_STATUS(doctor, 0);
        QVERIFY2(!doctor.out.contains("pods/"), qUtf8Printable(doctor.out));
    }

    void missingRightsAreNamed()
    {
        TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit run") + sleeper), 0);
        space.becomeUserWith("- {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}");

        const Outcome listed = runGpuperch("list -o json");
        QCOMPARE(valueAt(listed.json(), "0.name"), "run");
        VERIFY_CONTAINS(listed.err, "You may not list pods");
        VERIFY_CONTAINS(runGpuperch(QString("submit other") + sleeper).err, "You may not create a Job");
    }

    void aRestrictedNamespaceGetsItsTensorBoard()
    {
        const TestNamespace space;
        space.kubectl("label namespace " + space.name() + " pod-security.kubernetes.io/enforce=restricted");
        VERIFY_CONTAINS(runGpuperch(QString("submit run -v /mnt/nfs_share:/data") + trainer).err,
                        "may not use a node's folder (host path)");
        VERIFY_STATUS(runGpuperch(QString("submit run --pvc :1Gi:/logs --tensorboard") + trainer), 0);

        Process forward(gpuperchPath(), {"tensorboard", "run"});
        const QUrl board(forward.nextLine());
        QVERIFY(eventually([&] { return newestStep(board) > 0; }, 200));
    }
};

REGISTER_SUITE(AccessTest);
#include "accesstest.moc"
