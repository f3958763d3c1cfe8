#include "tests/gui/tourwalk.h"

#include <QTabWidget>

namespace gpuperch::test {

namespace {

QString tourJobLike(Desktop &desktop, const QString &prefix)
{
    QStringList names;
    std::ignore = eventually([&] {
        return !(names = desktop.workspace().jobs().namesIn(desktop.workspace().nameSpace()).filter(prefix)).isEmpty();
    });
    names.sort();
    return names.value(0);
}

bool tabShowsCurves(const QWidget *window)
{
    return eventually([window] { return stepOnPage(window->findChild<QTabWidget *>()->currentWidget()) > 0; }, 500,
                      2 * patienceMs);
}

} // namespace

void walkTheTour(Desktop &desktop, const std::function<void(QWidget *, const QString &)> &onSight)
{
    QWidget *window = desktop.window();
    const auto submitTemplate = [&](int step, const QString &promise) {
        VERIFY_SHOWS(window, QString("Step %1 of 9").arg(step));
        click(window, "Open the template");
        QWidget *wizard = dialogOf(window);
        VERIFY_SHOWS(wizard, promise);
        if (step == 2)
            onSight(wizard, "wizard");
        click(wizard, "Submit");
    };
    click(window, "Take the Tour");
    submitTemplate(1, "Ready to submit");
    const QString first = tourJobLike(desktop, "first-job");
    QVERIFY(desktop.waitForState(first, "Running"));

    submitTemplate(2, "Would wait");
    VERIFY_SHOWS(window, "Step 3 of 9");
    const QString big = tourJobLike(desktop, "big-job");
    QVERIFY(eventually([&] { return desktop.cell(big, "Reason").contains("GPU", Qt::CaseInsensitive); }));
    onSight(window, "waiting");
    click(window, "Queues");
    QVERIFY(!selectRow(window, desktop.workspace().nameSpace() + '/' + big).isEmpty());
    onSight(window, "queues");

    VERIFY_SHOWS(window, "Step 4 of 9");
    click(window, "Jobs");
    std::ignore = desktop.connectTo(first);
    QVERIFY(tabShowsCurves(window));

    VERIFY_SHOWS(window, "Step 5 of 9");
    click(window, "Jobs");
    selectRow(window, big);
    selectRow(window, first, Qt::ControlModifier);
    click(window, "Delete…");
    click(window, "Delete");

    submitTemplate(6, "2 jobs in");
    VERIFY_SHOWS(window, "Step 7 of 9");
    click(window, "Compare");
    VERIFY_SHOWS(window, "Step 8 of 9");
    QVERIFY(tabShowsCurves(window));
    onSight(window, "comparison");

    submitTemplate(8, "Ready to submit");
    VERIFY_SHOWS(window, "Step 9 of 9");
    click(window, "Clone and change the command");
    QWidget *wizard = dialogOf(window);
    type(wizard, "Command", textIn(wizard, "Command").replace("pyton", "python"));
    click(wizard, "Submit");
    VERIFY_SHOWS(window, "That is the tour");
    onSight(window, "end");
    click(window, "Done");
    QVERIFY(!visibleText(window).contains("That is the tour"));
}

} // namespace gpuperch::test
