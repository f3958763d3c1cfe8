#include "tests/gui/desktop.h"
#include "tests/support/await.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QClipboard>
#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QGuiApplication>
#include <QStackedWidget>
#include <QTabWidget>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

QWidget *frontTab(const Desktop &desktop)
{
    return desktop.window()->findChild<QTabWidget *>()->currentWidget();
}

bool pageComesToShow(const Desktop &desktop, const QStringList &texts)
{
    return eventually(
        [&] {
            const QString page = evaluate(frontTab(desktop), "document.body.innerText").toString();
            return std::ranges::all_of(texts, [&page](const QString &text) { return page.contains(text); });
        },
        300);
}

} // namespace

class PagesTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { Desktop::forgetSettings(); }

    void twoJobsOnTwoClaimsAreComparedInOneTab()
    {
        const TestNamespace space;
        QVERIFY(trainBriefly("ours --pvc :1Gi:/logs --tensorboard"));
        QVERIFY(trainBriefly("theirs --pvc :1Gi:/out -e TENSORBOARD_LOG_DIR=/out/events"));
        const Desktop desktop;
        selectRow(desktop.window(), "ours");
        selectRow(desktop.window(), "theirs", Qt::ControlModifier);
        click(desktop.window(), "Compare");
        QWidget *question = dialogOf(desktop.window());
        VERIFY_SHOWS(question, "Logs directory of theirs");
        type(question, "Logs directory", "/out/events");
        click(question, "Use this directory");

        QVERIFY(pageComesToShow(desktop, {"ours/train", "theirs/train"}));
        QCOMPARE(desktop.window()->findChild<QTabWidget *>()->count(), 2);
        QCOMPARE(valueAt(listed("jobs", "theirs"), "logdir"), "/out/events");
    }

    void jobsThatCannotShareAPodGetATabEach()
    {
        const TestNamespace space;
        QVERIFY(trainBriefly("done --pvc :1Gi:/logs --tensorboard"));
        VERIFY_STATUS(
            runGpuperch(QString("submit busy --new-pvc size=1Gi,path=/logs,accessmode-rwop --tensorboard") + trainer),
            0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("busy", "Running"));
        selectRow(desktop.window(), "done");
        selectRow(desktop.window(), "busy", Qt::ControlModifier);
        click(desktop.window(), "Compare");
        VERIFY_SHOWS(desktop.window(), "each gets its own. The storage pvc-busy-0 can be used by one pod at a time");
        QCOMPARE(desktop.window()->findChild<QTabWidget *>()->count(), 3);
    }

    void aVolumeIsMadeFilledShownAndDeleted()
    {
        const TestNamespace space;
        const Desktop desktop;
        QWidget *window = desktop.window();
        click(window, "Volumes");
        VERIFY_SHOWS(window, "No volumes yet");
        click(window, "New Volume");
        QWidget *form = dialogOf(window);
        type(form, "Name", "work");
        type(form, "Size", "2GB");
        click(form, "Create");
        VERIFY_SHOWS(form, "Did you mean 2Gi?");
        type(form, "Size", "2Gi");
        click(form, "Create");
        QVERIFY(eventually(
            [&] { return selectRow(window, "work").contains("Its storage is created when a job first uses it."); }));

        click(window, "Files");
        QWidget *files = dialogOf(window);
        VERIFY_SHOWS(files, "This folder is empty");
        dropFile(files, writeFile("<b>notes.txt", "hello"));
        VERIFY_SHOWS(files, "Copied 1 file");
        VERIFY_SHOWS(files, "work:/");
        selectRow(files, "<b>notes.txt");
        click(files, "Download…");
        auto *picker = qobject_cast<QFileDialog *>(dialogOf(files));
        QDir::home().mkdir("downloads");
        picker->setDirectory(QDir::home().filePath("downloads"));
        static_cast<QDialog *>(picker)->accept();
        QVERIFY(eventually([] { return readFile(QDir::home().filePath("downloads/<b>notes.txt")) == "hello"; }));
        QVERIFY(eventually([files] { return visibleText(files).contains("Copied 1 file"); }));
        files->close();

        QVERIFY(trainBriefly("run --pvc work:/work -e TENSORBOARD_LOG_DIR=/work/first"));
        QVERIFY(eventually([&] { return selectRow(window, "work").contains("run"); }));
        click(window, "TensorBoard on This Volume…");
        click(dialogOf(window), "Open");
        QVERIFY(pageComesToShow(desktop, {"first/train"}));

        click(window, "Volumes");
        click(window, "Delete…");
        VERIFY_SHOWS(dialogOf(window), "Every file on it will be lost");
        click(dialogOf(window), "Delete");
        VERIFY_SHOWS(window, "was not deleted, because it is in use by");
        QVERIFY(selectRow(window, "work").contains("Ready (Bound)"));
        space.kubectl("delete jobs --all --wait=false");
        space.kubectl("delete pods --all --force --grace-period=0");
        click(window, "Delete…");
        click(dialogOf(window), "Delete");
        VERIFY_SHOWS(window, "No volumes yet");
    }

    void boardsAreStoppedWokenSharedAndSavedByUrl()
    {
        const TestNamespace space;
        QVERIFY(trainBriefly("run --pvc :1Gi:/logs --tensorboard"));

        {
            const Desktop desktop;
            QWidget *window = desktop.window();
            click(window, "TensorBoards");
            selectRow(window, "run");
            click(window, "Stop");
            QVERIFY(eventually([&] { return selectRow(window, "run").contains("Stopped"); }));
            click(window, "Connect");
            QVERIFY(pageComesToShow(desktop, {"train"}));
            const QWidget *tab = frontTab(desktop);

            click(window, "TensorBoards");
            selectRow(window, "run");
            click(window, "Share…");
            VERIFY_SHOWS(dialogOf(window), "The address contains a secret");
            click(dialogOf(window), "Share");
            VERIFY_SHOWS(window, "/\nThe address contains a secret");
            QVERIFY(eventually([&] { return pageUrl(tab).path().startsWith("/tfboard-run/"); }));

            click(window, "Add a URL…");
            type(dialogOf(window), "URL", pageUrl(tab).adjusted(QUrl::RemoveQuery | QUrl::RemoveFragment).toString());
            click(dialogOf(window), "Open");
            QVERIFY(frontTab(desktop) != tab && pageComesToShow(desktop, {"train"}));
        }
        QCOMPARE(Desktop().window()->findChild<QTabWidget *>()->tabText(2), "TensorBoard · 127.0.0.1");
    }

    void aDroppedManifestIsPreviewedMendedAndCreated()
    {
        const TestNamespace space;
        const Desktop desktop;
        dropFile(desktop.window(),
                 writeFile("settings.yaml",
                           "apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: a}\r\ndata:\r\n  amp: on\r\n"));
        QWidget *dialog = dialogOf(desktop.window());
        VERIFY_SHOWS(dialog, "Line 5");
        click(dialog, "Quote them for this import");
        VERIFY_SHOWS(dialog, "amp: \"on\"");
        click(dialog, "Create");
        VERIFY_SHOWS(desktop.window(), "Created: ConfigMap a.");
        QCOMPARE(valueAt(space.get("configmap a"), "data.amp"), "on");

        dropFile(desktop.window(), sourcePath("tests/samples/ui-metadata-local-path.json"));
        VERIFY_SHOWS(desktop.window(), "Logs must be on shared storage");
        dropFile(desktop.window(), sourcePath("tests/samples/submarine-experiment.json"));
        VERIFY_SHOWS(dialogOf(desktop.window()), "TF_CONFIG");
        click(dialogOf(desktop.window()), "Create");
        QVERIFY(eventually([&] { return desktop.cell("digits-distributed", "GPUs") == "2"; }));
    }

    void aPastedCommandFillsTheWizard()
    {
        const TestNamespace space;
        const Desktop desktop;
        QWidget *wizard = desktop.openWizard();
        QGuiApplication::clipboard()->setText("$ runai submit pasted -i gpuperch.local/trainer:1 \\\n  -g 1 -e 'OPTS=a "
                                              "b' --label team=vision \\\n  --command -- python /opt/demo/train.py\n");
        click(wizard, "Paste a command");
        click(dialogOf(wizard), "Fill the pages");
        QCOMPARE(textIn(wizard, "Name"), "pasted");
        QCOMPARE(textIn(wizard, "Value"), "a b");
        QCOMPARE(textIn(wizard, "Command"), "python /opt/demo/train.py");
        click(wizard, "Advanced");
        QCOMPARE(textIn(wizard, "More flags"), "--label team=vision");
        click(wizard, "TensorBoard");
        click(wizard->findChild<QStackedWidget *>(), "TensorBoard");
        choose(wizard, "Class of the logs claim", "local-tensorboard");
        click(wizard, "Add a logs claim");
        click(wizard, "Review");
        click(wizard, "Submit");

        QVERIFY(desktop.waitForState("pasted", "Running"));
        QCOMPARE(valueAt(space.get("pvc pvc-pasted-0"), "spec.storageClassName"), "local-tensorboard");
        QCOMPARE(valueAt(space.get("job pasted"), "metadata.labels.team"), "vision");
    }
};

REGISTER_SUITE(PagesTest);
#include "pagestest.moc"
