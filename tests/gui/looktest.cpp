#include "models/feeds/jobreadings.h"
#include "models/tables/jobtablemodel.h"
#include "tests/gui/desktop.h"
#include "tests/support/suite.h"
#include "widgets/jobs/jobtable.h"
#include "widgets/look/controls.h"
#include "widgets/look/focusring.h"
#include "widgets/look/pagebar.h"
#include "widgets/look/rowtable.h"
#include "widgets/look/wrappingrow.h"

#include <QCheckBox>
#include <QClipboard>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QTabBar>
#include <QToolTip>

#include <cmath>

using namespace gpuperch;
using namespace gpuperch::test;

namespace {

// As WCAG 2 defines it.
double contrastOf(const QColor &one, const QColor &other)
{
    const auto luminance = [](const QColor &color) {
        const auto linear = [](double part) {
            return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
        };
        return 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) + 0.0722 * linear(color.blueF()) + 0.05;
    };
    return std::max(luminance(one), luminance(other)) / std::min(luminance(one), luminance(other));
}

QString firstCellsOf(const QTableView &table)
{
    QStringList cells;
    for (int row = 0; row < table.model()->rowCount(); ++row)
        cells.append(table.model()->index(row, 0).data().toString());
    return cells.join(' ');
}

class SampleTable : public RowTable
{
public:
    SampleTable() : RowTable({{"Name", 80, 1}, {"Age", 60}, {"Owner", 150, 0, Column::Plain, 1}})
    {
        setAccessibleName("Sample runs");
        setRows({{"a", {"run-10", "2 h", "=cmd"}, {}, {{1, 7200}}},
                 {"b", {"run-9", "5 m", "lab"}, {}, {{1, 300}}},
                 {"c", {"other", "30 s", "lab"}, {}, {{1, 30}}}});
        resize(500, 200);
        show();
        activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(this));
    }
};

} // namespace

class LookTest : public QObject
{
    Q_OBJECT

private slots:
    void textHasEnoughContrastOnEveryGroundThatItStandsOn()
    {
        const QStringList grounds =
            QString("window sidebar surface line selection navSelection goodWash waitingWash badWash").split(' ');
        for (const Appearance appearance : {Appearance::Dark, Appearance::Light}) {
            Theme::apply(appearance);
            const Theme &theme = Theme::current();
            QStringList faint;
            const auto check = [&](const QString &name, const QColor &text, const QString &ground) {
                if (const double contrast = contrastOf(text, theme.color(ground)); contrast < 4.5)
                    faint.append(QString("%1 on %2: %3").arg(name, ground).arg(contrast));
            };
            for (const QString &ground : grounds) {
                for (const QString text : {"text", "muted", "accentText", "good", "waiting", "bad"})
                    check(text, theme.color(text), ground);
            }
            for (const QString tone : {"neutral", "good", "waiting", "bad"})
                check(tone, theme.color(tone), tone + "Fill");
            for (const QString ground : {"accent", "accentHover"})
                check("white", Qt::white, ground);
            const QLineEdit field;
            field.ensurePolished();
            QCOMPARE(field.palette().placeholderText().color(), theme.muted);
            QCOMPARE(faint.join(", "), "");
        }
    }

    void aTableSortsByValueAndItsSelectionMeansTheSameRow()
    {
        SampleTable table;
        table.setSelectionMode(QTableView::SingleSelection);
        table.selectId("b");
        const QList<QAction *> sorting = table.horizontalHeader()->actions().first()->menu<QMenu *>()->actions();
        sorting[0]->trigger();
        QCOMPARE(firstCellsOf(table), "other run-9 run-10");
        sorting[1]->trigger();
        sorting[1]->trigger();
        QCOMPARE(firstCellsOf(table), "run-10 run-9 other");
        table.setRows(
            {{"b", {"run-9", "3 h", "lab"}, {}, {{1, 10800}}}, {"a", {"run-10", "2 h", "=cmd"}, {}, {{1, 7200}}}});
        QCOMPARE(firstCellsOf(table), "run-9 run-10");
        QCOMPARE(table.selectedPositions(), QList<qsizetype>{0});
        table.setFilter("CMD run");
        QCOMPARE(firstCellsOf(table), "run-10");
        QCOMPARE(table.positionOf(table.model()->index(0, 0)), 1);
        QCOMPARE(table.selectedPositions(), QList<qsizetype>());
    }

    void aColumnThatGivesWayIsStillCopiedExportedAndShownOnHover()
    {
        SampleTable table;
        table.resize(220, 200);
        QVERIFY(eventually([&] { return table.isColumnHidden(2); }));
        const QPoint name = table.visualRect(table.model()->index(1, 0)).center();
        QHelpEvent hover(QEvent::ToolTip, name, table.viewport()->mapToGlobal(name));
        QCoreApplication::sendEvent(table.viewport(), &hover);
        VERIFY_CONTAINS(QToolTip::text(), "Owner: lab");

        table.setFilter("run");
        table.selectAll();
        QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), "run-10\t2 h\t'=cmd\nrun-9\t5 m\tlab");
        const QString path = QDir::home().filePath("runs.csv");
        table.exportAction()->trigger();
        auto *dialog = static_cast<QFileDialog *>(dialogOf(&table));
        dialog->findChild<QLineEdit *>()->setText(path);
        static_cast<QDialog *>(dialog)->accept();
        QCOMPARE(
            readFile(path),
            "\xEF\xBB\xBF\"Name\",\"Age\",\"Owner\"\r\n\"run-10\",\"2 h\",\"'=cmd\"\r\n\"run-9\",\"5 m\",\"lab\"\r\n");
        table.resize(500, 200);
        QVERIFY(eventually([&] { return !table.isColumnHidden(2); }));
    }

    void theJobListsSelectionMeansOnlyTheJobsThatWerePicked()
    {
        Desktop desktop;
        JobStore store;
        JobTableModel model(store);
        const JobReadings readings;
        JobTable table(model, readings, desktop.workspace());
        JobBatch batch;
        for (int number = 0; number < 230; ++number) {
            const QString name = QString::number(number);
            batch.changed.push_back(
                std::make_shared<Job>(Job{.id = name,
                                          .name = name,
                                          .progress = {number < 200 ? JobState::Failed : JobState::Running},
                                          .createdAt = number,
                                          .sweep = number >= 227 ? "rates" : ""}));
        }
        store.apply(batch);
        model.setFilter({}, StateGroup::Failed);
        table.selectAll();
        model.setFilter({}, StateGroup::Running);
        QCOMPARE(table.selectedJobs().size(), 0);

        table.selectRow(model.rowOf("228"));
        table.unfoldSelection();
        model.setFilter({}, StateGroup::All);
        QCOMPARE(namesOf(table.selectedJobs()), QStringList{"228"});
        const int sweep = model.parentOf(model.rowOf("228"));
        table.selectionModel()->select(model.index(sweep, 0), QItemSelectionModel::Select | QItemSelectionModel::Rows);
        QCOMPARE(namesOf(table.selectedJobs()), QStringList{"228"});
        table.clearSelection();
        table.selectRow(sweep);
        QCOMPARE(table.selectedJobs().size(), 3);
    }

    void aToolbarWrapsInsteadOfWideningItsWindow()
    {
        const QList<QWidget *> tools{makeButton("The first"), makeButton("The second"), makeButton("At the right")};
        QWidget window;
        fill(&window, column({wrappingRow({tools[0], tools[1], nullptr, tools[2]}), nullptr}));
        window.resize(600, 200);
        window.show();
        QVERIFY(eventually([&] { return tools[2]->geometry().right() == 599 && tools[2]->y() == 0; }));
        window.resize(240, 200);
        QVERIFY(eventually([&] { return tools[2]->geometry().right() == 239 && tools[2]->y() > 0; }));
        QCOMPARE(tools[1]->y(), 0);
    }

    void theFocusShowsOnEveryKindOfControlOnceTheKeyboardMovesIt()
    {
        QWidget window;
        new FocusRing(&window);
        auto *tabs = new QTabBar;
        tabs->addTab("Tab");
        const QList<QWidget *> controls{makeButton("Go", role::primary), new QCheckBox("Check"), tabs, makeCodeView(),
                                        new RowTable({{"Name"}})};
        auto *start = new QLineEdit;
        fill(&window, column({start, controls[0], controls[1], controls[2], controls[3], controls[4]}));
        window.show();
        window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        start->setFocus();
        const auto isRinged = [](QWidget *control) {
            const QImage picture = control->grab().toImage();
            const auto *pixels = reinterpret_cast<const QRgb *>(picture.constBits());
            return std::count(pixels, pixels + picture.sizeInBytes() / 4, Theme::current().focus.rgb()) > 20;
        };
        for (QWidget *control : controls) {
            QVERIFY(!isRinged(control));
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            QVERIFY2(eventually([&] { return isRinged(control); }), control->metaObject()->className());
        }
        QTest::mouseClick(tabs, Qt::LeftButton);
        QVERIFY(eventually([&] { return std::ranges::none_of(controls, isRinged); }));
    }

    void aPageBarFoldsWhatHasNoRoom()
    {
        QWidget page;
        auto *bar = new PageBar({makeFilterBox("Filter")});
        QPushButton *chip = makeButton("A chip with a long title");
        bar->setChips({chip});
        for (const char *title : {"First", "Second", "The third, which is long"})
            bar->addFoldingButton(page.addAction(title));
        bar->addButton(makeButton("Fixed"));
        fill(&page, column({bar, nullptr}));
        page.show();
        const auto buttonsAt = [&page](int width) {
            page.resize(width, 200);
            QTest::qWait(50);
            QStringList titles;
            for (const QPushButton *button : page.findChildren<QPushButton *>()) {
                if (!button->isVisible())
                    continue;
                if (!page.rect().contains(button->mapTo(&page, button->rect().bottomRight()))
                    || button->width() < button->sizeHint().width())
                    titles.append("cut");
                for (const QAction *action : button->menu() ? button->menu()->actions() : QList<QAction *>())
                    titles.append("menu: " + action->text());
                titles.append(button->text());
            }
            titles.removeAll(QString());
            titles.sort();
            return titles.mid(1).join(" | ");
        };
        const auto isOneLine = [bar, chip] { return bar->height() < 2 * chip->height(); };
        const QString all = "First | Fixed | Second | The third, which is long";
        QTRY_COMPARE(buttonsAt(900), all);
        QVERIFY(isOneLine());
        QTRY_COMPARE(buttonsAt(600), all);
        QVERIFY(!isOneLine());
        QTRY_COMPARE(buttonsAt(420), "First | Fixed | Second | menu: The third, which is long");
        page.actions().at(2)->setEnabled(false);
        page.actions().at(1)->setVisible(false);
        QTRY_COMPARE(buttonsAt(380), "First | Fixed | menu: The third, which is long");
        page.actions().at(1)->setVisible(true);
        QTRY_COMPARE(buttonsAt(900), all);
        QVERIFY(isOneLine());
    }
};

REGISTER_SUITE(LookTest);
#include "looktest.moc"
