#include "base/json.h"
#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>

using namespace gpuperch;
using namespace gpuperch::test;

/// Needs `with-yarn simple`: see tests/yarn/run.
class RealYarnTest : public QObject
{
    Q_OBJECT

    // The one that stands by is first.
    static constexpr auto managers = "http://student@localhost:28088,http://localhost:18088";

    static Outcome onYarn(const QString &line) { return runGpuperch(QString("--yarn ") + managers + ' ' + line); }
    static Outcome submit(const QString &line) { return onYarn("submit --memory 512Mi " + line); }

    static Json describeWhenIt(const QString &job, const QString &state)
    {
        Json last;
        std::ignore = eventually(
            [&] { return valueAt(last = asObject(onYarn("describe -o json " + job).json()), "state") == state; }, 1000,
            3 * patienceMs);
        return last;
    }

    static QString training() { return "python " + sourcePath("packaging/demo/trainer/train.py"); }

private slots:
    void initTestCase() { QVERIFY2(qEnvironmentVariableIsSet("GPUPERCH_TEST_YARN"), "Use tests/yarn/run."); }

    void tellsSuccessFromFailure()
    {
        VERIFY_STATUS(submit(R"(good -e 'ODD=a "b" $c {{d}} <LOG_DIR> \e' --command -- printenv ODD)"), 0);
        VERIFY_STATUS(submit("bad --command -- sh -c 'echo out of luck >&2; exit 3'"), 0);
        QCOMPARE(valueAt(describeWhenIt("good", "Succeeded"), "state"), "Succeeded");
        VERIFY_CONTAINS(onYarn("logs good").out, R"(a "b" $c {{d}} <LOG_DIR> \e)");
        const Json bad = describeWhenIt("bad", "Failed");
        VERIFY_CONTAINS(textAt(bad, "message"), "exited with code 3");
        VERIFY_CONTAINS(textAt(bad, "evidence"), "out of luck");

        VERIFY_CONTAINS(submit("good --command -- true").err, "You have a job good already");
        VERIFY_STATUS(onYarn("delete good bad"), 0);
        QCOMPARE(jsonBytes(onYarn("list -o json").json()), "[]");
    }

    void namesAStandbyAndAnUnknownQueue()
    {
        VERIFY_CONTAINS(runGpuperch("--yarn localhost:28088 list").err,
                        "stands by, and says that http://localhost:18088 is active");
        VERIFY_CONTAINS(submit("lost --queue nowhere --command -- true").err, "YARN has no queue nowhere");
    }

    void stopsAndResumes()
    {
        VERIFY_STATUS(submit("long -g 2 --queue research --command -- sleep 999"), 0);
        QCOMPARE(valueAt(describeWhenIt("long", "Running"), "gpus"), 2);
        VERIFY_STATUS(onYarn("stop long"), 0);
        QCOMPARE(valueAt(describeWhenIt("long", "Suspended"), "queue"), "research");
        VERIFY_STATUS(onYarn("resume long"), 0);
        QCOMPARE(valueAt(describeWhenIt("long", "Running"), "state"), "Running");
        VERIFY_STATUS(onYarn("delete long"), 0);
    }

    void everyContainerParsesItsTfConfig()
    {
        const QString program = writeFile("role.py", R"(import json, os, time
config = json.loads(os.environ["TF_CONFIG"])
role, index = config["task"]["type"], config["task"]["index"]
print("I am", config["cluster"][role][index], flush=True)
time.sleep(999 if role == "ps" else 20)
)");
        VERIFY_STATUS(submit("spread --distributed --master --workers 2 --parameter-servers 1 --domain example.test "
                             "--command -- python "
                             + program),
                      0);
        QCOMPARE(valueAt(describeWhenIt("spread", "Succeeded"), "state"), "Succeeded");
        const QString log = onYarn("logs spread").out;
        for (const QString instance : {"master-0", "worker-0", "worker-1", "ps-0"})
            VERIFY_CONTAINS(log, "I am " + instance + ".spread.student.example.test:2");
        VERIFY_STATUS(onYarn("delete spread"), 0);
    }

    void submitsASpecificationAsTheTensorFlowScriptDoes()
    {
        const QString file = writeFile(
            "spec.json", json("{'name':'old','version':'1','components':[{'name':'worker','number_of_containers':1,"
                              "'restart_policy':'NEVER','launch_command':'echo $GREETING; cat "
                              "core-site.xml','resource':{'cpus':1,'memory':'256'}}]}"));
        writeFile("conf/core-site.xml", "from the remote folder\n");
        writeFile("conf/hdfs-site.xml", "");
        writeFile("conf/presetup-tf.sh", "echo set up\n");
        VERIFY_STATUS(onYarn("submit --input_spec " + file
                             + " --job_name renamed --env GREETING=hello --remote_conf_path "
                             + QDir::home().filePath("conf")),
                      0);
        VERIFY_CONTAINS(onYarn("logs -f renamed").out, "set up\nhello\nfrom the remote folder");
        VERIFY_STATUS(onYarn("delete renamed"), 0);
    }

    void tensorBoardDoesNotKeepTrainingRunning()
    {
        VERIFY_STATUS(submit("brief --tensorboard --logdir " + QDir::home().filePath("brief") + " --command -- "
                             + training() + " --steps 20"),
                      0);
        QCOMPARE(valueAt(describeWhenIt("brief", "Succeeded"), "state"), "Succeeded");
        VERIFY_STATUS(onYarn("delete brief"), 0);
    }

    void theWindowSubmitsAndOpensTensorBoard()
    {
        const Desktop desktop;
        click(desktop.window(), "Add a YARN cluster…");
        QWidget *address = dialogOf(desktop.window());
        type(address, "ResourceManager's address", managers);
        click(address, "Add");
        VERIFY_SHOWS(desktop.window(), "No jobs yet");

        QWidget *wizard = desktop.openWizard();
        QVERIFY(!visibleText(wizard).contains("Namespace"));
        type(wizard, "Name", "seen");
        type(wizard, "Command", training());
        click(wizard, "TensorBoard");
        click(wizard, "TensorBoard");
        type(wizard, "Logs directory", QDir::home().filePath("seen"));
        click(wizard, "Review");
        click(wizard, "Show the JSON");
        VERIFY_SHOWS(wizard, "yarn.io/gpu");
        click(wizard, "Submit");
        QVERIFY(desktop.waitForState("seen", "Running"));
        QCOMPARE(desktop.cell("seen", "Queue"), "default");
        QCOMPARE(desktop.cell("seen", "GPUs"), "1");

        desktop.select("seen");
        VERIFY_SHOWS(desktop.openTab("Logs"), "loss");
        const QWidget *tab = desktop.connectTo("seen");
        QVERIFY(eventually([&] { return stepOnPage(tab) > 0; }, 500, 3 * patienceMs));
        const QUrl page = pageUrl(tab);
        QCOMPARE(fetch(page.resolved(QUrl("/data/runs"))), "");
        QVERIFY(!fetch(page.resolved(QUrl("data/runs"))).isEmpty());
        const Outcome copy = onYarn("clone seen --dry-run");
        VERIFY_STATUS(copy, 0);
        QVERIFY(!copy.out.contains(page.path().section('/', 1, 1)));
        click(desktop.window(), "Queues");
        QVERIFY(!selectRow(desktop.window(), "research").isEmpty());

        click(desktop.window(), "Jobs");
        click(desktop.window(), "Delete…");
        click(dialogOf(desktop.window()), "Delete");
        VERIFY_SHOWS(desktop.window(), "No jobs yet");
    }
};

REGISTER_SUITE(RealYarnTest);
#include "realyarntest.moc"
