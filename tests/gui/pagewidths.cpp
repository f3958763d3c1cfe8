#include "tests/gui/desktop.h"
#include "tests/support/exporter.h"
#include "tests/support/suite.h"
#include "tests/support/testclass.h"
#include "tests/support/testcluster.h"
#include "tests/support/testnode.h"
#include "widgets/look/theme.h"
#include "widgets/window/pagetable.h"

#include <QDir>
#include <QTableView>

using namespace gpuperch;
using namespace gpuperch::test;

/// Takes every page at three widths and in both themes, into $SCREENSHOTS/widths: see tests/screenshots.
class PageWidthsTest : public QObject
{
    Q_OBJECT

    static void takeAtEachWidth(QWidget *window, const QString &name)
    {
        for (const auto &[appearance, theme] : {std::pair{Appearance::Dark, "dark"}, {Appearance::Light, "light"}}) {
            Theme::apply(appearance);
            for (const QSize size : {QSize(900, 700), QSize(2560, 1400), QSize(1280, 720)}) {
                window->resize(size);
                QTest::qWait(300);
                const QString file = QString("widths/%1-%2-%3.png").arg(name).arg(size.width()).arg(theme);
                QVERIFY(window->grab().save(QDir(qEnvironmentVariable("SCREENSHOTS")).filePath(file)));
            }
        }
    }

    static void takeEveryPage(QWidget *window, const QString &suffix)
    {
        for (const PageType &page : pageTypes()) {
            click(window, page.title);
            QVERIFY(eventually(
                [window] { return !visibleText(window).contains(QRegularExpression("Loading|Reading the")); }));
            takeAtEachWidth(window, page.id + suffix);
        }
    }

private slots:
    void everyPageWithNoData()
    {
        const TestNamespace space;
        Desktop::forgetSettings();
        const Desktop desktop;
        takeEveryPage(desktop.window(), "-empty");
    }

    void everyPageWithLongNames()
    {
        const TestNamespace space;
        const TestClass course(space, "deep-learning-autumn");
        const QString folder = QDir::home().filePath("a-project-with-a-long-name");
        const QString longName = "vision-transformer-large-patch16-finetune-";
        Desktop::forgetSettings();
        const Desktop desktop;
        QWidget *window = desktop.window();
        for (const QString &line : QStringList{
                 "demo project " + folder, "quota set " + space.name() + " --gpus 12",
                 "class create " + course.name() + " --gpus 1 --out " + QDir::home().filePath("keys") + " --roster "
                     + writeFile("roster.csv", "Name,Username\nA Student With A Very Long Double-Barrelled "
                                               "Name,student-one\nSecond Student,two\n"),
                 "run learning-rates --code " + folder
                     + " -g 0 --sweep LR=0.03,0.3,nan -d -- python train.py --lr '$LR'",
                 "submit " + longName + "broken" + shellScript + "'echo CUDA out of memory; exit 1'",
                 "wait sweep/learning-rates",
                 "submit " + longName + "board -g 0 --tensorboard --logdir /work/logs --new-pvc claimname=" + longName
                     + "data,size=1Gi,path=/work" + sleeper,
                 "run " + longName + "imagenet --code " + folder + " -g 2 -d -- python train.py --steps 90000",
                 QString("submit ring-of-workers --workers 2 -g 1") + sleeper, "wait ring-of-workers --for running",
                 "submit " + longName + "waiting -g 6" + sleeper, "submit " + longName + "queued -g 8" + sleeper})
            VERIFY_STATUS(runGpuperch(line), 0);
        const QString pod = textAt(describeWhen(longName + "imagenet", "state", "Running"), "pods.0.name");
        const TestExporter exporter(space, TestExporter::reporting(space, pod));
        const TestNode reserved(space, "gpu-node-in-a-rack-with-a-long-name-2", 4);
        const TestNode faulty(space, "gpu-node-in-a-rack-with-a-long-name-3", 2);
        // A pod that reads the runs would never start there.
        space.kubectl("taint node gpu-node-in-a-rack-with-a-long-name-2 pretend=yes:NoSchedule");
        space.kubectl("cordon gpu-node-in-a-rack-with-a-long-name-3");
        click(window, "GPUs");
        VERIFY_SHOWS(window, "The mean of all GPUs");
        click(window, "Jobs");
        desktop.select("learning-rates");
        QTest::keyClick(desktop.table(), Qt::Key_Right);
        desktop.select(longName + "imagenet");
        VERIFY_SHOWS(window, " at step ");
        takeEveryPage(window, "");
        QVERIFY(!QTest::currentTestFailed());
        click(window, "Jobs");
        for (const QString tab : {"Logs", "Metrics", "Files", "Shell", "Events", "YAML"}) {
            desktop.openTab(tab);
            QTest::qWait(1500);
            takeAtEachWidth(window, "job-" + tab.toLower());
        }
        desktop.openTab("Overview");
        desktop.select(longName + "waiting");
        takeAtEachWidth(window, "job-waiting");
        dropFile(window, folder);
        QWidget *wizard = dialogOf(window);
        for (const QString step :
             {"Image and command", "GPUs and memory", "Workers", "Volumes", "TensorBoard", "Advanced", "Review"}) {
            click(wizard, step);
            takeAtEachWidth(wizard, "wizard-" + step.section(' ', 0, 0).toLower());
        }
        Desktop::forgetSettings();
    }
};

REGISTER_SUITE(PageWidthsTest);
#include "pagewidths.moc"
