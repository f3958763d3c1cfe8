#include "widgets/classes/classpage.h"

#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "tests/support/testclass.h"
#include "widgets/charts/scalarchart.h"
#include "widgets/look/rowtable.h"

#include <QHeaderView>
#include <QHelpEvent>
#include <QTableView>
#include <QToolTip>

using namespace gpuperch;
using namespace gpuperch::test;

class ClassPageTest : public QObject
{
    Q_OBJECT

    static bool offers(const QWidget *scope, const QString &button)
    {
        return std::ranges::any_of(scope->findChildren<QPushButton *>(), [&](const QPushButton *each) {
            return each->isVisible() && each->text().trimmed() == button;
        });
    }

    static QString toolTipAt(QWidget *widget, const QPoint &position)
    {
        QHelpEvent event(QEvent::ToolTip, position, widget->mapToGlobal(position));
        QApplication::sendEvent(widget, &event);
        return QToolTip::text();
    }

private slots:
    void cleanup() { Desktop::forgetSettings(); }

    void aTeacherMakesFollowsAndEndsAClass()
    {
        const TestNamespace space;
        const TestClass course(space);
        const Desktop desktop;
        QWidget *window = desktop.window();
        click(window, "Class");
        click(window, "New Class…");
        QWidget *dialog = dialogOf(window);
        type(dialog, "Name", course.name());
        type(dialog, "Roster", writeFile("roster.csv", "name\nAl\n"));
        VERIFY_SHOWS(dialog, "no column for the students' IDs");
        type(dialog, "Roster", writeFile("week-1.csv", "id;login;name\n1;al;<b>Al</b>\n2;bo;Bo\n"));
        VERIFY_SHOWS(dialog, "2 students on the roster");
        choose(dialog, "ID column", "login");
        QCOMPARE(selectRow(dialog, "Bo"), (QStringList{"Bo", "bo", course.name() + "-bo", "Joins"}));
        click(dialog, "Create");
        VERIFY_SHOWS(window, "Added 2 students");
        VERIFY_SHOWS(window, "2 students: 2 not started");

        VERIFY_STATUS(course.runAs("al", "submit -f site/first-job"), 0);
        VERIFY_STATUS(course.runAs("bo", "submit -f site/broken-job"), 0);
        VERIFY_SHOWS(window, "1 stuck, 1 running");
        const auto *chart = window->findChild<ClassPage *>()->findChild<ScalarChart *>();
        QVERIFY(eventually([chart] { return chart->series().value(0).name == "<b>Al</b>"; }));
        VERIFY_CONTAINS(selectRow(window, "Bo").last(), "pyton");

        QFile::remove(course.kubeconfigOf("bo"));
        for (QAction *action : window->findChild<ClassPage *>()->findChild<RowTable *>()->actions()) {
            if (action->text() == "New Kubeconfig…")
                action->trigger();
        }
        click(dialogOf(window), "Issue");
        VERIFY_SHOWS(window, "Issued a new kubeconfig to 1 student");
        VERIFY_STATUS(course.runAs("bo", "list"), 0);

        click(window, "Add Students…");
        dialog = dialogOf(window);
        type(dialog, "Roster", writeFile("week-2.csv", "id,login,name\n2,bo,Bo\n3,cy,Cy\n"));
        VERIFY_SHOWS(dialog, "2 students on the roster, and 1 of them not yet");
        click(dialog, "Add");
        VERIFY_SHOWS(window, "Added 1 student. Changed nothing for 1 student.");
        VERIFY_SHOWS(window, "3 students: 1 stuck, 1 running, 1 not started");

        click(window, "End Class…");
        dialog = dialogOf(window);
        VERIFY_SHOWS(dialog, "1 unfinished job, of <b>Al</b>");
        click(dialog, "End");
        VERIFY_SHOWS(window, "3 students: 3 ended");
        VERIFY_STATUS(course.runAs("al", "list"), 1);
    }

    void aSelectedStudentStaysSelectedWhenTheyMoveUp()
    {
        RowTable table({{"Student", 100, 1}});
        table.setRows({{"al", {"Al"}}, {"bo", {"Bo"}}, {"cy", {"Cy"}}});
        table.selectRow(2);
        table.setRows({{"cy", {"Cy"}}, {"al", {"Al"}}, {"bo", {"Bo"}}});
        QCOMPARE(table.selectedPositions(), QList<qsizetype>{0});
    }

    void itIsOfferedOnlyToThoseWhoMayTeach()
    {
        TestNamespace space;
        space.becomeUserWith(documentedRules());
        const Desktop desktop;
        QVERIFY(eventually([&] { return offers(desktop.window(), "Volumes") && !offers(desktop.window(), "Class"); }));
    }

    void readOnlyHidesItsActions()
    {
        const TestNamespace space;
        Catalog catalog({}, true, Catalog::DemoListing::Always);
        QSettings settings;
        Preferences preferences(settings);
        Workspace workspace(catalog, preferences);
        workspace.start({});
        ClassPage page(workspace);
        page.show();
        QVERIFY(eventually([&page] { return offers(&page, "Show Job") && !visibleText(&page).contains("Loading"); }));
        for (const char *button : {"New Class…", "Add Students…", "End Class…"})
            QVERIFY(!offers(&page, button));
    }

    void termsAreExplainedWhereTheyAppear()
    {
        const TestNamespace space;
        VERIFY_STATUS(runGpuperch(QString("submit lost -g 99") + sleeper), 0);
        const Desktop desktop;
        QWidget *window = desktop.window();
        QVERIFY(eventually([&] { return desktop.cell("lost", "Reason").contains("node"); }));
        const QTableView *table = desktop.table();
        const auto columnTitled = [table](const QString &title) {
            int column = 0;
            while (column < table->model()->columnCount()
                   && table->model()->headerData(column, Qt::Horizontal) != title)
                ++column;
            return column;
        };
        const QRect reason = table->visualRect(table->model()->index(0, columnTitled("Reason")));
        VERIFY_CONTAINS(toolTipAt(table->viewport(), reason.center()), "One of the computers");

        click(window, "Class");
        click(window, "New Class…");
        const QWidget *dialog = dialogOf(window);
        const QHeaderView *header = dialog->findChild<QTableView *>()->horizontalHeader();
        VERIFY_CONTAINS(toolTipAt(header->viewport(), {header->sectionViewportPosition(2) + 5, 5}),
                        "part of the cluster");
        const QList<QLabel *> labels = dialog->findChildren<QLabel *>();
        const auto label = std::ranges::find(labels, "Storage class", &QLabel::text);
        QVERIFY(label != labels.end());
        VERIFY_CONTAINS(toolTipAt(*label, {1, 1}), "A kind of storage");
    }
};

REGISTER_SUITE(ClassPageTest);
#include "classpagetest.moc"
