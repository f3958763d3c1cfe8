#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QDir>

using namespace gpuperch;
using namespace gpuperch::test;

class FilesDialogTest : public QObject
{
    Q_OBJECT

private slots:
    void stopEndsAHugeUploadAndOmissionsAreTold()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch("submit -f " + sourcePath("tests/samples/two-claims.yaml")), 0);
        const Desktop desktop;
        click(desktop.window(), "Volumes");
        selectRow(desktop.window(), "ada-digits-data");
        click(desktop.window(), "Files");
        QWidget *files = dialogOf(desktop.window());
        VERIFY_SHOWS(files, "This folder is empty");

        // It takes no room, and so long to go through that the test would never end if Stop did that.
        const QString huge = writeFile("huge", {});
        QVERIFY(QFile::resize(huge, qint64{8} << 40));
        dropFile(files, huge);
        VERIFY_SHOWS(files, "MiB of about");
        click(files, "Stop");
        VERIFY_SHOWS(files, "Stopped.");
        VERIFY_SHOWS(files, "This folder is empty");

        writeFile("code/run.sh", "true");
        VERIFY_STATUS(Process("mkfifo", {QDir::home().filePath("code/pipe")}).finish(), 0);
        dropFile(files, QDir::home().filePath("code"));
        VERIFY_SHOWS(files, "Left out: pipe.");
        QCOMPARE(selectRow(files, "code/").value(0), "code/");
    }
};

REGISTER_SUITE(FilesDialogTest);
#include "filesdialogtest.moc"
