#include "base/json.h"
#include "models/formats/flags/submitflags.h"
#include "tests/support/await.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "yarn/api/address.h"
#include "yarn/jobs/nodelogs.h"
#include "yarn/services/escaping.h"
#include "yarn/submit/planner.h"

using namespace gpuperch;
using namespace gpuperch::test;

class YarnPlanTest : public QObject
{
    Q_OBJECT

    static Outcome preview(const QString &line, const QByteArray &input = {})
    {
        return runGpuperch("--yarn rm.invalid submit --dry-run " + line, input);
    }

    static Json component(const Outcome &outcome, const QString &name)
    {
        for (const Json &each : arrayAt(outcome.json(), "components")) {
            if (valueAt(each, "name") == name)
                return each;
        }
        return {};
    }

    static QByteArray specification()
    {
        return json("{'name':'old','version':'2','description':'kept',\n'components':[{'name':'master','number_of_"
                    "containers':1,'launch_command':'python a.py'},\n"
                    "{'name':'worker','number_of_containers':2,'launch_command':'python a.py'}]}\n");
    }

private slots:
    void readsAddresses_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("context");
        QTest::newRow("host") << "RM.example" << "yarn:http://rm.example:8088";
        QTest::newRow("from a browser") << " https://rm.example:8090/cluster/apps?x=1\r\n"
                                        << "yarn:https://rm.example:8090";
        QTest::newRow("two") << "student@a:1, b:2/" << "yarn:http://student@a:1,http://b:2";
        QTest::newRow("password") << "student:secret@a" << "";
        QTest::newRow("other scheme") << "hdfs://a" << "";
        QTest::newRow("nothing") << " , " << "";
    }

    void readsAddresses()
    {
        QFETCH(const QString, typed);
        QTEST(yarn::Address::parse(typed).map(&yarn::Address::context).value_or(QString()), "context");
    }

    void aShellGetsTextBackUnchanged()
    {
        forSeeds(150, [](Random &random) {
            const QString text = random.awkwardText() + random.oneOf({"{{A}}", "${USER}", "<LOG_DIR>", "}}}", "\"\""})
                                 + random.awkwardText();
            const QString escaped = yarn::forLaunchScript(text);
            QCOMPARE(yarn::fromLaunchScript(escaped), text);
            QVERIFY2(!escaped.contains(QRegularExpression("\\{\\{|\\}\\}|\\$\\{|<[A-Z]")), qUtf8Printable(escaped));
            QCOMPARE(Process("bash", {"-c", "printf %s \"" + escaped + '"'}).finish().out, text);
        });
    }

    void aLogIsCutOutByItsLength()
    {
        forSeeds(200, [](Random &random) {
            const QByteArray log = (random.awkwardText() + "\nEnd of LogType:stdout.txt\nLogLength:1\nLogContents:\n"
                                    + random.awkwardText())
                                       .toUtf8();
            const int asked = 1 + random.below(2 * log.size());
            const QByteArray head =
                "LogType:stdout.txt\nLogLength:" + QByteArray::number(log.size()) + "\nLogContents:\n";
            const Result<yarn::LogTail> tail =
                yarn::unwrapLog(head + log.right(asked) + "End of LogType:stdout.txt\n", asked);
            QCOMPARE(errorOf(tail), "");
            QCOMPARE(tail->text, log.right(asked));
            QCOMPARE(tail->end(), log.size());
            QVERIFY(!yarn::unwrapLog(head + log.right(asked).chopped(1), asked));
        });
    }

    void writesADockerService()
    {
        const Outcome plan =
            preview("mnist -i tf:1 -g 2 --cpu 3 --memory 4Gi -v /mnt/data:/data -e A=b --queue research --tensorboard "
                    "--docker-network overlay "
                    "--principal student/_HOST@EXAMPLE.COM --keytab hdfs:///k.keytab --domain example.test --command "
                    "-- python train.py");
        VERIFY_STATUS(plan, 0);
        const Json worker = component(plan, "worker");
        QCOMPARE(valueAt(worker, "artifact"), asObject(parseJson(json("{'id':'tf:1','type':'DOCKER'}"))));
        QCOMPARE(valueAt(worker, "resource"),
                 asObject(parseJson(json("{'cpus':3,'memory':'4096','additional':{'yarn.io/gpu':{'value':2}}}"))));
        QCOMPARE(valueAt(worker, "restart_policy"), "NEVER");
        QCOMPARE(memberOf(valueAt(worker, "configuration.properties"),
                          "yarn.service.container-state-report-as-service-state"),
                 "true");
        QVERIFY(isAbsentAt(component(plan, "tensorboard"), "resource.additional"));
        const Json service = plan.json();
        QCOMPARE(valueAt(service, "configuration.env.YARN_CONTAINER_RUNTIME_DOCKER_MOUNTS"), "/mnt/data:/data:rw");
        QCOMPARE(valueAt(service, "quicklinks.Tensorboard"), "http://tensorboard-0.mnist.${USER}.example.test:6006");
        QCOMPARE(valueAt(service, "kerberos_principal.keytab"), "hdfs:///k.keytab");
        QCOMPARE(valueAt(service, "queue"), "research");
    }

    void tasksOnOneNodeGetPortsOfTheirOwnAndTorchrunItsVariables()
    {
        QSet<QString> ports;
        for (const QString name : {"one", "two"}) {
            const Outcome plan = preview(name + " -i tf:1 -g 2 --workers 3 --command -- torchrun train.py");
            const Json variables = valueAt(plan.json(), "configuration.env");
            for (const QRegularExpressionMatch &port :
                 QRegularExpression(":(\\d{4,5})").globalMatch(textAt(variables, "TF_CONFIG")))
                ports.insert(port.captured(1));
            QCOMPARE(valueAt(variables, "PET_NNODES"), "3");
            QCOMPARE(valueAt(variables, "PET_MASTER_PORT"), valueAt(variables, "MASTER_PORT"));
            QCOMPARE(valueAt(component(plan, "worker"), "configuration.env.PET_NPROC_PER_NODE"), "2");
        }
        QCOMPARE(ports.size(), 6);
        const QByteArray wide = preview("wide -i tf:1 -g 4 --workers 2 --command -- train").out.toUtf8();
        const Outcome narrow = preview("-f - -g 1 -e PET_MASTER_PORT=1234", wide);
        QVERIFY(!narrow.out.contains("PET_NPROC_PER_NODE"));
        QCOMPARE(valueAt(narrow.json(), "configuration.env.PET_MASTER_PORT"), "1234");
        QCOMPARE(valueAt(preview("own -i tf:1 --workers 2 --docker-network overlay --command -- train").json(),
                         "configuration.env.MASTER_PORT"),
                 "8000");
    }

    void theTicketNamesThePrincipal()
    {
        const JobSpec spec = specFromText("secure --kerberos --command -- true").value();
        const Plan plan = yarn::planService(spec, {.ticketOwner = "student@EXAMPLE.COM"});
        QCOMPARE(valueAt(parseJson(plan.previewJson.toUtf8()), "kerberos_principal.principal_name"),
                 "student/_HOST@EXAMPLE.COM");
    }

    void keepsALogsDirectoryThatIsAUrl()
    {
        for (const QString url : {"hdfs:///logs/mnist", "hdfs://namenode:8020/logs"}) {
            const Outcome plan = preview("mnist -i tf:1 --working-dir /code --logdir " + url + " --command -- true");
            VERIFY_STATUS(plan, 0);
            QCOMPARE(valueAt(plan.json(), "configuration.env.TENSORBOARD_LOG_DIR"), url);
        }
    }

    void changesASpecificationAndKeepsTheRest()
    {
        const QString flags =
            "--input_spec - --docker_image tf:2 --job_name new --user student --domain example.test --distributed";
        const Outcome plan = preview(flags, specification());
        VERIFY_STATUS(plan, 0);
        QCOMPARE(valueAt(plan.json(), "name"), "new");
        QCOMPARE(valueAt(plan.json(), "description"), "kept");
        QCOMPARE(valueAt(component(plan, "master"), "artifact.id"), "tf:2");
        VERIFY_CONTAINS(textAt(plan.json(), "configuration.env.TF_CONFIG"), "worker-1.new.student.example.test:2");
        QCOMPARE(preview(flags, "\xEF\xBB\xBF\r\n" + specification().replace("\n", "\r\n")).out, plan.out);
    }

    void refusesByName_data()
    {
        QTest::addColumn<QString>("flags");
        for (const char *flags : {"--memory-limit 1Gi", "--shm-size 1Gi", "--node-type a100", "--gpu 0.5", "--cpu 0.5",
                                  "--image-pull-secret a", "--principal student"})
            QTest::newRow(flags) << flags;
    }

    void refusesByName()
    {
        QFETCH(const QString, flags);
        const Outcome plan = preview("job " + flags + " --command -- true");
        VERIFY_STATUS(plan, 2);
        VERIFY_CONTAINS(plan.err, flags.section(' ', 0, 0));
    }

    void eachKindOfClusterRefusesTheOthersInput()
    {
        VERIFY_CONTAINS(preview("-f -", "apiVersion: v1\nkind: Pod\n").err, "not a YARN service specification");
        VERIFY_CONTAINS(runGpuperch("submit --dry-run -f -", specification()).err, "--yarn URL");
        VERIFY_CONTAINS(runGpuperch("submit job --dry-run -i a --domain example.test").err, "--domain");
    }
};

REGISTER_SUITE(YarnPlanTest);
#include "yarnplantest.moc"
