#include "models/usage/periods.h"
#include "tests/gui/desktop.h"
#include "tests/gui/tourwalk.h"
#include "tests/support/exporter.h"
#include "tests/support/sampleledger.h"
#include "tests/support/secondcluster.h"
#include "tests/support/suite.h"
#include "tests/support/testclass.h"
#include "tests/support/testcluster.h"
#include "tests/support/testnode.h"
#include "widgets/charts/scalarchart.h"
#include "widgets/classes/classpage.h"
#include "widgets/look/termtips.h"
#include "widgets/look/theme.h"
#include "widgets/results/resultspane.h"
#include "widgets/wall/walldisplay.h"

#include <QDialog>
#include <QDir>
#include <QScreen>
#include <QTabWidget>
#include <QTableView>
#include <QTemporaryDir>

using namespace gpuperch;
using namespace gpuperch::test;

/// Takes every screen in both themes, into $SCREENSHOTS: see tests/screenshots.
class ScreenshotsTest : public QObject
{
    Q_OBJECT

    static void take(QWidget *window, const QString &name)
    {
        for (const auto &[appearance, suffix] :
             {std::pair{Appearance::Dark, "-dark.png"}, {Appearance::Light, ".png"}}) {
            Theme::apply(appearance);
            // TensorBoard loads again in the new theme.
            QTest::qWait(name == "tensorboard" ? 6000 : 800);
            QVERIFY(window->grab().save(QDir(qEnvironmentVariable("SCREENSHOTS")).filePath(name + suffix)));
            QVERIFY2(window->width() <= 1280 && window->height() <= 720,
                     qUtf8Printable(name + " does not fit 1280 × 720"));
        }
    }

private slots:
    void welcome()
    {
        const Desktop desktop;
        desktop.window()->resize(1280, 720);
        take(desktop.window(), "welcome");
    }

    void sharing()
    {
        const TestNamespace space;
        QVERIFY(trainBriefly("run --pvc :1Gi:/logs --tensorboard"));
        const Desktop desktop;
        QWidget *window = desktop.window();
        window->resize(1280, 720);
        click(window, "TensorBoards");
        selectRow(window, "run");
        click(window, "Share…");
        take(dialogOf(window), "share");
        click(dialogOf(window), "Share");
        VERIFY_SHOWS(window, "Shared at");
        take(window, "shared");
    }

    void runs()
    {
        const TestNamespace space;
        const QTemporaryDir project(QDir::temp().filePath("spirals-XXXXXX"));
        const QString folder = project.path();
        VERIFY_STATUS(runGpuperch("demo project " + folder), 0);
        writeFile(folder + "/.env", "TOKEN=1");
        writeFile(folder + "/.venv/pyvenv.cfg", {});
        VERIFY_STATUS(runGpuperch("run rates --code " + folder
                                  + " --sweep LR=0.01,0.03,0.1,0.3,1,nan -d -- python train.py --lr '$LR'"),
                      0);
        VERIFY_STATUS(runGpuperch("wait sweep/rates"), 0);
        writeFile(folder + "/model.py", readFile(folder + "/model.py").replace("HIDDEN = 48", "HIDDEN = 96"));
        VERIFY_STATUS(
            runGpuperch("run wider --code " + folder + " -e LR=0.3 -d -- python train.py --lr '$(LR)' --steps 9000"),
            0);
        const Desktop desktop;
        QWidget *window = desktop.window();
        window->resize(1280, 720);
        QVERIFY(desktop.waitForState("wider", "Running"));
        click(window, "Results");
        selectRow(window, "rates-lr-0-1");
        click(window, "Set as Baseline");
        for (const char *name : {"rates-lr-0-01", "rates-lr-0-03", "rates-lr-0-3", "rates-lr-1"})
            selectRow(window, name, Qt::ControlModifier);
        take(window, "results");
        auto *pane = window->findChild<ResultsPane *>();
        pane->setCurrentIndex(1);
        take(window, "results-parameters");
        selectRow(window, "wider");
        pane->setCurrentIndex(2);
        VERIFY_SHOWS(window, "+HIDDEN");
        take(window, "results-differences");
        click(window, "Jobs");
        desktop.select("wider");
        selectRow(desktop.openTab("Files"), "model.py");
        take(window, "files");
        dropFile(window, folder);
        take(dialogOf(window), "wizard-code");
    }

    void classroom()
    {
        const TestNamespace space;
        const TestClass course(space, "ml-101");
        QByteArray roster = "First name,Last name,Username\n";
        for (const QString given : {"Amara", "Björn", "Chen", "Dalia", "Émile", "Farid"}) {
            for (const QString family : {"Abara", "Ito", "Kovač", "Moreau", "Núñez"}) {
                const QString login = (given + family.front()).normalized(QString::NormalizationForm_D).toLower();
                roster += (given + ',' + family + ',').toUtf8() + login.toLatin1().replace("?", "") + '\n';
            }
        }
        const Desktop teacher;
        QWidget *window = teacher.window();
        window->resize(1280, 720);
        click(window, "Class");
        take(window, "class-none");
        click(window, "New Class…");
        QWidget *dialog = dialogOf(window);
        type(dialog, "Name", course.name());
        type(dialog, "Roster", writeFile("roster.csv", roster));
        take(dialog, "class-new");
        click(dialog, "Create");
        VERIFY_SHOWS(window, "30 students: 30 not started");
        take(window, "class-made");
        {
            qputenv("KUBECONFIG", QFile::encodeName(course.kubeconfigOf("amaraa")));
            Desktop::forgetSettings();
            Desktop student;
            student.window()->resize(1280, 720);
            walkTheTour(student, [](QWidget *sight, const QString &name) { take(sight, "student-" + name); });
            space.becomeAdministrator();
        }
        for (const auto &[id, rate] : {std::pair{"cheni", "0.002"}, {"daliak", "0.02"}, {"emilen", "0.2"}})
            VERIFY_STATUS(course.runAs(id, QString("submit week-1 -g 1 --pvc work:/data --tensorboard") + trainer
                                               + " --lr " + rate),
                          0);
        VERIFY_STATUS(course.runAs("bjornm", "submit -f site/broken-job"), 0);
        VERIFY_STATUS(course.runAs("faridi", "submit week-1 -g 1 -i gpuperch.local/trainer:2"), 0);
        click(window, "Dismiss");
        const auto *chart = window->findChild<ClassPage *>()->findChild<ScalarChart *>();
        QVERIFY(eventually([chart] { return chart->series().size() >= 3 && chart->series().last().points.size() > 80; },
                           200, 2 * patienceMs));
        take(window, "class");
        click(window, "End Class…");
        take(dialogOf(window), "class-end");
        click(dialogOf(window), "End");
        QVERIFY(eventually([window] { return visibleText(window).contains("has ended for 30"); }, 200, 3 * patienceMs));
        take(window, "class-ended");
        showGlossary(window);
        take(dialogOf(window), "glossary");
        Desktop::forgetSettings();
    }

    void usage()
    {
        const TestNamespace space;
        const QString prices = R"(patch configmap gpuperch -n kube-public -p '{"data": {"gpuPrices": %1}}')";
        space.kubectl(prices.arg(R"("currency: EUR\nA100: 2.10\nH100: 3.40\ndefault: 0.45")"));
        const auto cleanUp = qScopeGuard([&] {
            space.kubectl(prices.arg("null"));
            Desktop::forgetSettings();
        });
        Desktop desktop;
        QWidget *window = desktop.window();
        window->resize(1280, 720);
        click(window, "Usage");
        VERIFY_SHOWS(window, "Hours are recorded while");
        take(window, "usage-empty");

        const qint64 month = parseMonth("last", QDate::currentDate())->from;
        const Result<ClusterIdentity> cluster = await<ClusterIdentity>(
            [&](QObject *owner, const auto &done) { identifyCluster(*desktop.workspace().cluster(), owner, done); });
        Ledger ledger(ledgerPath(), Ledger::Mode::Write);
        writeSampleLedger(ledger, cluster.value(), {"vision", "language", "robotics", "teaching"},
                          {month - 150 * secondsPerDay, QDateTime::currentSecsSinceEpoch()}, 20'000,
                          {month + 17 * secondsPerDay + 30'000, month + 20 * secondsPerDay});
        desktop.workspace().chooseNamespace({});
        choose(window, "Period", "Last month");
        VERIFY_SHOWS(window, "There is no record of 2 d");
        take(window, "usage");
        choose(window, "Period", "This year");
        choose(window, "Grouping", "By team and model");
        VERIFY_SHOWS(window, "All teams, 1 Jan");
        take(window, "usage-year");
    }

    void addOns()
    {
        const TestNamespace space;
        const TestKinds kinds(space, {"NodePool karpenter.sh/v1", "PyTorchJob kubeflow.org/v1"});
        space.kubectl("create deployment chat-server --image gpuperch.local/busybox:1 --replicas 2");
        space.kubectl("set resources deployment chat-server --limits nvidia.com/gpu=1");
        VERIFY_STATUS(runGpuperch(QString("submit sliced --mig-profile 1g.10gb --parallelism 3") + sleeper), 0);
        const Desktop desktop;
        QWidget *window = desktop.window();
        window->resize(1280, 720);
        QVERIFY(desktop.waitForState("chat-server", "Running"));
        desktop.select("sliced");
        take(window, "holders");
        click(window, "New Job");
        QWidget *wizard = dialogOf(window);
        click(wizard, "GPUs and memory");
        take(wizard, "wizard-memory");
    }

    void severalClusters()
    {
        const TestNamespace space;
        SecondCluster west;
        west.pairWith(space);
        for (const QString job :
             {"classifier -g 4 --context east", "detector -g 3 --context east", "classifier -g 2 --context west",
              "segmenter -g 1 --context west", "translator -g 4 --context east"})
            VERIFY_STATUS(runGpuperch("submit " + job + sleeper), 0);
        Desktop::forgetSettings();
        const Desktop desktop({.contexts = {"east", "west"}});
        QWidget *window = desktop.window();
        window->resize(1280, 720);
        QVERIFY(desktop.waitForState("segmenter", "Running"));
        click(window, "With 1 more cluster…");
        take(dialogOf(window), "clusters-choice");
        click(dialogOf(window), "Cancel");
        desktop.selectOn("west", "classifier");
        take(window, "clusters-jobs");
        QWidget *wizard = desktop.openWizard();
        click(wizard, "Next");
        click(wizard, "2");
        VERIFY_SHOWS(wizard, "west: Starts now");
        take(wizard, "clusters-wizard");
        static_cast<QDialog *>(wizard)->done(QDialog::Rejected);
        click(window, "Queues");
        take(window, "clusters-queues");
        click(window, "GPUs");
        take(window, "clusters-gpus");

        west.setFrozen(true);
        VERIFY_SHOWS(window, "They lack west");
        take(window, "clusters-gpus-frozen");
        click(window, "Jobs");
        VERIFY_STATUS(runGpuperch(QString("submit after-the-freeze -g 1") + sleeper), 0);
        QVERIFY(desktop.waitForState("after-the-freeze", "Running"));
        desktop.table()->clearSelection();
        take(window, "clusters-frozen");
        Desktop::forgetSettings();
    }

    void badNode()
    {
        const TestNamespace space;
        const Uncordoning uncordoning(space);
        VERIFY_STATUS(runGpuperch(QString("submit segmenter") + eccVictim), 0);
        for (const QString job : {"detector -g 4", "ranker -g 2"})
            VERIFY_STATUS(runGpuperch("submit " + job + shellScript + "'trap \"exit 143\" TERM; sleep 999 & wait'"), 0);
        space.kubectl("create -f -", "---\n{apiVersion: v1, kind: Pod, metadata: {name: debugging}, spec: "
                                         + sleepingPodSpec({}, "resources: {limits: {nvidia.com/gpu: 1}}, ") + "}");
        const TestExporter exporter(space, TestExporter::reporting(space, "a"));
        const Desktop desktop;
        QWidget *window = desktop.window();
        window->resize(1280, 720);
        QVERIFY(desktop.waitForState("debugging", "Running") && desktop.waitForState("ranker", "Running"));
        desktop.select("segmenter");
        VERIFY_SHOWS(window, "A GPU of its node failed");
        take(window, "node-fault");
        const TestNode second(space, "gpu-node-2");
        const TestNode third(space, "gpu-node-3", 7, ", {type: DiskPressure, status: 'True'}");
        const TestNode fourth(space, "gpu-node-4");
        VERIFY_STATUS(runGpuperch("nodes cordon gpu-node-3"), 0);
        click(window, "Nodes");
        selectRow(window, realNode);
        VERIFY_SHOWS(window, "fallen off the bus");
        take(window, "nodes");
        click(window, "Empty (Drain)…");
        QWidget *dialog = dialogOf(window);
        click(dialog, "I accept that the pod marked in red loses work");
        take(dialog, "drain");
        click(dialog, "Drain");
        VERIFY_SHOWS(dialog, "is drained");
        take(dialog, "drained");
        click(dialog, "Close");
        take(window, "nodes-drained");
    }

    void raisedQuota()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch("quota set " + space.name() + " --gpus 4"), 0);
        const Desktop desktop;
        QWidget *window = desktop.window();
        window->resize(1280, 720);
        VERIFY_STATUS(runGpuperch(QString("submit baseline -g 4") + sleeper), 0);
        QVERIFY(desktop.waitForState("baseline", "Running"));
        for (const QString job : {"finetune -g 2", "pretrain -g 4"})
            VERIFY_STATUS(runGpuperch("submit " + job + sleeper), 0);
        QVERIFY(desktop.waitForState("pretrain", "Queued"));
        click(window, "Queues");
        selectRow(window, space.name() + "/gpus");
        take(window, "quota-full");
        click(window, "Set Quota…");
        QWidget *dialog = dialogOf(window);
        type(dialog, "Number of GPUs", "6");
        take(dialog, "quota");
        click(dialog, "Change");
        QVERIFY(eventually([&] { return selectRow(window, space.name() + "/gpus").contains("6 of 6 GPUs"); }));
        take(window, "quota-raised");
        click(window, "Jobs");
        QVERIFY(desktop.waitForState("finetune", "Running"));
        take(window, "quota-started");
    }

    void demo()
    {
        VERIFY_STATUS(clusterCommand({"seed"}), 0);
        qputenv("KUBECONFIG", qgetenv("GPUPERCH_TEST_CLUSTER") + "/kubeconfig");
        const Desktop desktop;
        QWidget *window = desktop.window();
        window->resize(1280, 720);
        desktop.select("classifier-full-run");
        QTest::qWait(15'000);
        take(window, "jobs");
        desktop.select("classifier-baseline");
        for (const QString tab : {"Logs", "Metrics", "Shell", "Events", "YAML"}) {
            desktop.openTab(tab);
            take(window, tab.toLower());
        }
        const QWidget *board = desktop.connectTo("classifier-baseline");
        QVERIFY(eventually([board] { return stepOnPage(board) > 0; }));
        take(window, "tensorboard");
        for (const QString page : {"GPUs", "Queues", "TensorBoards", "Volumes", "History", "Jobs"}) {
            click(window, page);
            take(window, page == "Jobs" ? "jobs-again" : page.toLower());
        }

        click(window, "Take the Tour");
        for (int step = 1; step < 6; ++step)
            click(window, "Skip");
        click(window, "Open the template");
        QWidget *wizard = dialogOf(window);
        for (const QString page :
             {"Image and command", "GPUs and memory", "Workers", "Volumes", "TensorBoard", "Advanced", "Review"}) {
            click(wizard, page);
            take(wizard, "wizard-" + page.section(' ', 0, 0).toLower());
        }
        click(wizard, "Submit");
        QTest::qWait(45'000);
        take(window, "sweep");
        window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window));
        QTest::keyClick(window, Qt::Key_K, Qt::ControlModifier);
        take(dialogOf(window), "palette");
    }

    void alerts()
    {
        VERIFY_STATUS(clusterCommand({"seed"}), 0);
        qputenv("KUBECONFIG", qgetenv("GPUPERCH_TEST_CLUSTER") + "/kubeconfig");
        Desktop desktop;
        QWidget *window = desktop.window();
        window->resize(1280, 720);
        click(window, "Alerts");
        click(window, "Include unhealthy nodes");
        QVERIFY(trainBriefly("warm-up"));
        VERIFY_STATUS(runGpuperch(QString("submit big-batch") + shellScript + "'echo CUDA out of memory; exit 1'"), 0);
        VERIFY_STATUS(runGpuperch("wait big-batch"), 1);
        QVERIFY(eventually([window] { return selectRow(window, "big-batch").value(1) == "Failed"; }));
        take(window, "alerts");
        WallDisplay wall(desktop.workspace());
        wall.show();
        wall.resize(1280, 720);
        QVERIFY(eventually([&wall] { return wall.content().alerts.size() > 1; }));
        take(&wall, "wall");
    }
};

REGISTER_SUITE(ScreenshotsTest);
#include "screenshots.moc"
