#include "base/json.h"
#include "base/shellwords.h"
#include "models/storage/userdata.h"
#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>
#include <QPointer>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QByteArray savedDrafts()
{
    QByteArray all;
    for (const QFileInfo &file : QDir(draftsFolder()).entryInfoList({"*.json"}))
        all += readFile(file.filePath());
    return all;
}

} // namespace

class WizardTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { Desktop::forgetSettings(); }

    void everyFieldReachesTheCluster()
    {
        const TestNamespace space;
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in");
        QWidget *wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "Ready to submit");
        type(wizard, "Name", "full");
        type(wizard, "Command", "python train.py && echo done");
        type(wizard, "Working directory", "/opt/demo");
        click(wizard, "Add a variable");
        type(wizard, "Variable", "LR");
        type(wizard, "Value", "3e-4");
        click(wizard, "Next");
        click(wizard, "2");
        type(wizard, "CPU cores", "0.5");
        type(wizard, "Memory limit", "4Gi");
        click(wizard, "Volumes");
        click(wizard, "Add a volume");
        choose(wizard, "Kind", "New claim");
        type(wizard, "Path in the job", "/logs");
        choose(wizard, "Storage class", "local-tensorboard");
        click(wizard, "Advanced");
        choose(wizard, "Pull policy", "Never");
        type(wizard, "User ID", "1234");
        type(wizard, "Volume group (fsGroup)", "100");
        type(wizard, "Retries", "2");
        type(wizard, "Time limit", "2h");
        click(wizard, "Next");
        click(wizard, "Submit");
        QVERIFY(desktop.waitForState("full", "Running"));

        const Json job = valueAt(space.get("job full"), "spec");
        const Json pod = valueAt(job, "template.spec");
        const Json container = valueAt(pod, "containers.0");
        QCOMPARE(valueAt(container, "command"),
                 (JsonArray{"sh", "-c", stopTrap + QString("python train.py && echo done")}));
        QCOMPARE(valueAt(container, "workingDir"), "/opt/demo");
        QCOMPARE(textAt(container, "env.0.value").section('/', 0, -2), "/logs/full");
        QCOMPARE(valueAt(container, "env.1.value"), "3e-4");
        QCOMPARE(valueAt(container, "resources.limits"), (Json{{"memory", "4Gi"}, {"nvidia.com/gpu", "2"}}));
        QCOMPARE(valueAt(container, "resources.requests.cpu"), "500m");
        QCOMPARE(valueAt(container, "imagePullPolicy"), "Never");
        QCOMPARE(valueAt(pod, "securityContext"), (Json{{"runAsUser", 1234}, {"fsGroup", 100}}));
        QCOMPARE(valueAt(pod, "volumes.2.emptyDir.medium"), "Memory");
        QCOMPARE(valueAt(job, "backoffLimit"), 2);
        QCOMPARE(valueAt(job, "activeDeadlineSeconds"), 7200);
        QCOMPARE(valueAt(space.get("pvc pvc-full-1"), "spec.storageClassName"), "local-tensorboard");
    }

    void errorsShowBesideTheirFieldsWithAFix()
    {
        const TestNamespace space;
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in");
        QWidget *wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "Ready to submit");
        type(wizard, "Name", "My <b>Run");
        click(wizard, "Next");
        VERIFY_SHOWS(wizard, "“My <b>Run” cannot name a job");
        click(wizard, "Use my-b-run");
        QCOMPARE(textIn(wizard, "Name"), "my-b-run");

        click(wizard, "TensorBoard");
        type(wizard, "Logs directory", "/tmp/tb");
        VERIFY_SHOWS(wizard, "/tmp/tb is not on a volume");
        click(wizard, "Use /data/logs/my-b-run");
        QCOMPARE(textIn(wizard, "Logs directory"), "");
        VERIFY_SHOWS(wizard, "Ready to submit");
    }

    void runningAgainAsksWhereTheProgramSaves()
    {
        const TestNamespace space;
        const QString folder = "/data/" + space.name();
        VERIFY_STATUS(runGpuperch("submit net-h-64 -i gpuperch.local/busybox:1 -v /mnt/nfs_share:/data --working-dir "
                                  + folder + " --command -- uname"),
                      0);
        const Desktop desktop;
        desktop.select("net-h-64");
        click(desktop.window(), "Run Again…");
        QWidget *question = dialogOf(desktop.window());
        click(question, "Run again");
        QWidget *wizard = dialogOf(desktop.window(), question);
        VERIFY_SHOWS(wizard, "Does the program save its results in its working directory, " + folder);
        click(wizard, "No, keep it");
        click(wizard, "Ask again");
        click(wizard, "Yes, start in a new one");
        VERIFY_SHOWS(wizard, "The copy gets its own output");
        VERIFY_SHOWS(wizard, "--working-dir " + folder + "-net-h-64-copy/");
        click(wizard, "Submit");
        QVERIFY(desktop.waitForState("net-h-64-copy", "Succeeded"));
        const Json container = valueAt(space.get("job net-h-64-copy"), "spec.template.spec.containers.0");
        QCOMPARE(textAt(container, "workingDir").section('/', 0, -2), folder + "-net-h-64-copy");
    }

    void saysWhetherTheJobWouldStartAndOffersTheClustersModels()
    {
        const TestNamespace space;
        const auto cleanUp = qScopeGuard([&] { space.kubectl("delete node/spare priorityclass/urgent"); });
        space.kubectl("create priorityclass urgent --value 5");
        space.kubectl("create -f -",
                      "---\n{apiVersion: v1, kind: Node, metadata: {name: spare, labels: {nvidia.com/gpu.product: "
                      "NVIDIA-L4}}, spec: {taints: [{key: pool, effect: NoSchedule}]}, "
                      "status: {conditions: [{type: Ready, status: 'True'}], capacity: {pods: 9, cpu: 9, memory: 9Gi, "
                      "nvidia.com/gpu: 4}}}");
        VERIFY_STATUS(runGpuperch(QString("submit holder -g 6 --time-limit 2h") + sleeper), 0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("holder", "Running"));
        QWidget *wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "Starts now\nIt fits on gpu-node-1.");
        click(wizard, "GPUs and memory");
        click(wizard, "4");
        VERIFY_SHOWS(wizard, "In use by holder. It may start within ");
        click(wizard, "Use 2 GPUs");
        VERIFY_SHOWS(wizard, "Starts now");

        choose(wizard, "GPU model", "L4");
        VERIFY_SHOWS(wizard, "Fits no current node");
        VERIFY_SHOWS(wizard, "Ready to submit");
        click(wizard, "Tolerate pool:NoSchedule");
        VERIFY_SHOWS(wizard, "It fits on spare.");
        choose(wizard, "Priority", "urgent (5)");
        VERIFY_SHOWS(wizard, "--priority urgent");
    }

    void aDraftOutlivesTheProgramUntilItIsSubmittedOrDiscarded()
    {
        const TestNamespace space;
        {
            const Desktop killed;
            VERIFY_SHOWS(killed.window(), "No jobs in");
            QWidget *wizard = killed.openWizard();
            VERIFY_SHOWS(wizard, "Ready to submit");
            type(wizard, "Name", "kept");
            click(wizard, "Add a variable");
            type(wizard, "Variable", "HF_TOKEN");
            type(wizard, "Value", "hush");
            type(wizard, "Command", "echo 'half typed");
            QVERIFY(eventually([] { return savedDrafts().contains("half typed"); }));
            QVERIFY(!savedDrafts().contains("hush"));
        }
        const Desktop desktop;
        VERIFY_SHOWS(desktop.window(), "No jobs in");
        QPointer wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "The draft “kept” was left unfinished");
        type(wizard, "Name", "other");
        QVERIFY(eventually([] { return savedDrafts().contains(json("'name': 'other'")); }));
        click(wizard, "Cancel");
        click(dialogOf(wizard), "Discard");
        QVERIFY(eventually([&] { return !wizard; }));
        QVERIFY(!savedDrafts().contains(json("'name': 'other'")));

        wizard = desktop.openWizard();
        click(wizard, "Restore it");
        QCOMPARE(textIn(wizard, "Command"), "echo 'half typed");
        VERIFY_SHOWS(wizard, "HF_TOKEN was not saved");
        type(wizard, "Command", "true");
        type(wizard, "Value", "hush");
        click(wizard, "Review");
        click(wizard, "Submit");
        QVERIFY(eventually([&] { return !wizard; }));
        const Json data = objectAt(space.get("secret kept-credentials"), "data");
        QCOMPARE(asTexts(JsonArray(data.begin(), data.end())), QStringList{QString(QByteArray("hush").toBase64())});
        QCOMPARE(savedDrafts(), "");
    }

    void aRefusalKeepsWhatWasTyped()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit taken") + sleeper), 0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("taken", "Running"));
        const QPointer wizard = desktop.openWizard();
        VERIFY_SHOWS(wizard, "Ready to submit");
        type(wizard, "Name", "taken");
        type(wizard, "Working directory", "/opt");
        click(wizard, "Review");
        click(wizard, "Submit");

        VERIFY_SHOWS(wizard, "A job taken already exists");
        QCOMPARE(textIn(wizard, "Working directory"), "/opt");
        type(wizard, "Name", "free");
        click(wizard, "Review");
        click(wizard, "Submit");
        QVERIFY(desktop.waitForState("free", "Running"));
        QVERIFY(!wizard);
    }
};

REGISTER_SUITE(WizardTest);

#include "wizardtest.moc"
