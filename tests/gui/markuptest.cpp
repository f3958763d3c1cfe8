#include "tests/gui/desktop.h"
#include "tests/support/hostilejob.h"
#include "tests/support/suite.h"
#include "tests/support/testcluster.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLabel>
#include <QTest>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

constexpr auto markup = "<b>R&D</b>";

/// Whatever would take the cluster's text for markup. A label counts even while it holds none.
QStringList markupReaders()
{
    QStringList readers;
    for (const QWidget *widget : QApplication::allWidgets()) {
        const auto *label = qobject_cast<const QLabel *>(widget);
        // Qt names the labels of its own dialogs.
        if (label && label->textFormat() != Qt::PlainText && !label->objectName().startsWith("qt"))
            readers.append("label " + label->text());
        if (widget->toolTip().contains(markup))
            readers.append("tip " + widget->toolTip());
        if (const auto *button = qobject_cast<const QAbstractButton *>(widget);
            button && button->text().contains(markup))
            readers.append("button " + button->text());
    }
    return readers;
}

} // namespace

class MarkupTest : public QObject
{
    Q_OBJECT

private slots:
    void theClustersTextStaysText()
    {
        const TestNamespace space;
        VERIFY_STATUS(space.kubectl("create -f -", hostileJob(markup)), 0);
        const Desktop desktop;
        QVERIFY(desktop.waitForState("evil", "Failed"));
        desktop.select("evil");
        for (const char *title : {"Overview", "Logs", "YAML"})
            VERIFY_SHOWS(desktop.openTab(title), markup);
        for (const char *title : {"Metrics", "Shell", "Events"})
            QVERIFY(desktop.openTab(title)->isVisible());
        for (const char *page : {"GPUs", "Queues", "Nodes", "TensorBoards", "Volumes", "History", "Jobs"})
            click(desktop.window(), page);
        QWidget *wizard = desktop.openWizard();
        type(wizard, "Name", markup);
        click(wizard, "Next");
        VERIFY_SHOWS(wizard, markup);
        click(wizard, "Cancel");
        QVERIFY(dialogOf(wizard) != wizard);
        QCOMPARE(markupReaders().join('\n'), "");
    }
};

REGISTER_SUITE(MarkupTest);
#include "markuptest.moc"
