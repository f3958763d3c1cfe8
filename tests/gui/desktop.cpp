#include "tests/gui/desktop.h"

#include "models/storage/userdata.h"
#include "models/tables/jobtablemodel.h"
#include "widgets/console/gridview.h"
#include "widgets/window/mainwindow.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDialog>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTabWidget>
#include <QTableView>
#include <QWebEngineView>

namespace gpuperch::test {

namespace {

template <typename Widget>
Widget *waitFor(QWidget *scope, const QString &name)
{
    Widget *found = nullptr;
    const auto isThere = [&] {
        for (Widget *widget : scope->findChildren<Widget *>()) {
            const bool isNamed =
                widget->accessibleName() == name
                || (qobject_cast<QAbstractButton *>(widget) && widget->property("text").toString().trimmed() == name);
            if (isNamed && widget->isVisible() && widget->isEnabled())
                found = widget;
        }
        return found != nullptr;
    };
    if (!QTest::currentTestFailed() && !eventually(isThere))
        QTest::qFail(qUtf8Printable("Nothing named “" + name + "” among:\n" + visibleText(scope)), __FILE__, __LINE__);
    return found;
}

QLineEdit *editorNamed(QWidget *scope, const QString &name)
{
    auto *widget = waitFor<QWidget>(scope, name);
    const auto *box = qobject_cast<QComboBox *>(widget);
    return box ? box->lineEdit() : qobject_cast<QLineEdit *>(widget);
}

QModelIndex rowOf(const QTableView *table, const QString &name)
{
    return table->model()->match(table->model()->index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly).value(0);
}

} // namespace

Desktop::Desktop(const Workspace::Request &request)
    : m_catalog({}, false, Catalog::DemoListing::Always),
      m_preferences(m_settings),
      m_workspace(m_catalog, m_preferences)
{
    m_workspace.start(request);
    m_window = std::make_unique<MainWindow>(m_workspace);
    m_window->show();
    QVERIFY(QTest::qWaitForWindowExposed(m_window.get()));
}

Desktop::~Desktop()
{
    if (QTest::currentTestFailed())
        qWarning().noquote() << "The window showed:\n" << visibleText(window());
}

void Desktop::forgetSettings()
{
    QSettings().clear();
    QDir(userDataFolder()).removeRecursively();
}

QTableView *Desktop::table() const
{
    return m_window->findChild<QTableView *>("jobTable");
}

QString Desktop::cell(const QString &job, const QString &column) const
{
    const QAbstractItemModel *model = table()->model();
    for (int section = 0; section < model->columnCount(); ++section) {
        if (model->headerData(section, Qt::Horizontal) == column)
            return rowOf(table(), job).siblingAtColumn(section).data().toString();
    }
    return {};
}

bool Desktop::waitForState(const QString &job, const QString &state) const
{
    return eventually([&] { return cell(job, "State") == state; });
}

void Desktop::select(const QString &job) const
{
    m_window->findChild<QTabWidget *>()->setCurrentIndex(0);
    QVERIFY(eventually([&] { return rowOf(table(), job).isValid(); }));
    table()->scrollTo(rowOf(table(), job));
    QTest::mouseClick(table()->viewport(), Qt::LeftButton, {}, table()->visualRect(rowOf(table(), job)).center());
}

int Desktop::rowOn(const QString &context, const QString &job) const
{
    const QAbstractItemModel *model = table()->model();
    for (int row = 0; row < model->rowCount(); ++row) {
        if (model->index(row, JobTableModel::Name).data() == job
            && model->index(row, JobTableModel::Context).data() == context)
            return row;
    }
    return -1;
}

void Desktop::selectOn(const QString &context, const QString &job, Qt::KeyboardModifiers modifiers) const
{
    QVERIFY(eventually([&] { return rowOn(context, job) >= 0; }));
    const QModelIndex index = table()->model()->index(rowOn(context, job), 0);
    table()->scrollTo(index);
    QTest::mouseClick(table()->viewport(), Qt::LeftButton, modifiers, table()->visualRect(index).center());
}

QWidget *Desktop::connectTo(const QString &job) const
{
    select(job);
    click(window(), "Connect");
    return m_window->findChild<QTabWidget *>()->currentWidget();
}

QWidget *Desktop::openTab(const QString &title) const
{
    auto *pane = m_window->findChild<QTabWidget *>("jobPane");
    for (int index = 0; index < pane->count(); ++index) {
        if (pane->tabText(index) == title)
            QTest::mouseClick(pane->tabBar(), Qt::LeftButton, {}, pane->tabBar()->tabRect(index).center());
    }
    return pane->currentWidget();
}

QWidget *Desktop::openWizard() const
{
    click(window(), "New Job");
    return m_window->findChildren<QDialog *>().last();
}

void click(QWidget *scope, const QString &button)
{
    if (auto *found = waitFor<QAbstractButton>(scope, button))
        QTest::mouseClick(found, Qt::LeftButton, {}, QPoint(8, found->height() / 2));
    // What the click added is shown on the next turn of the event loop.
    QCoreApplication::processEvents();
}

void type(QWidget *scope, const QString &editor, const QString &text)
{
    if (QLineEdit *found = editorNamed(scope, editor)) {
        found->selectAll();
        QTest::keyClick(found, Qt::Key_Backspace);
        QTest::keyClicks(found, text);
    }
}

void choose(QWidget *scope, const QString &comboBox, const QString &item)
{
    auto *box = waitFor<QComboBox>(scope, comboBox);
    QVERIFY(box && eventually([&] { return box->findText(item) >= 0; }));
    box->showPopup();
    box->view()->setCurrentIndex(box->model()->index(box->findText(item), 0));
    QTest::keyClick(box->view(), Qt::Key_Enter);
}

QString textIn(QWidget *scope, const QString &editor)
{
    const QLineEdit *found = editorNamed(scope, editor);
    return found ? found->text() : QString();
}

QString visibleText(const QWidget *scope)
{
    QStringList lines;
    for (const QWidget *widget : scope->findChildren<QWidget *>()) {
        if (const auto *label = qobject_cast<const QLabel *>(widget); label && label->isVisible())
            lines.append(label->text());
        if (const auto *code = qobject_cast<const QPlainTextEdit *>(widget); code && code->isVisible())
            lines.append(code->toPlainText());
        if (const auto *grid = qobject_cast<const GridView *>(widget); grid && grid->isVisible())
            lines.append(grid->text());
    }
    return lines.join('\n');
}

bool comesToShow(const QWidget *scope, const QString &text)
{
    return eventually([&] { return visibleText(scope).contains(text); });
}

QVariant evaluate(const QWidget *tab, const QString &script)
{
    const auto *view = tab->findChild<QWebEngineView *>();
    if (!view)
        return {};
    const auto result = std::make_shared<std::optional<QVariant>>();
    view->page()->runJavaScript(script, [result](const QVariant &value) { *result = value; });
    std::ignore = eventually([&] { return result->has_value(); });
    return result->value_or(QVariant());
}

QUrl pageUrl(const QWidget *tab)
{
    const auto *view = tab->findChild<QWebEngineView *>();
    return view ? view->url() : QUrl();
}

int stepOnPage(const QWidget *tab, const QString &tag)
{
    const QString script = R"(
        (() => {
            const card = [...document.querySelectorAll('scalar-card')].find(c => c.querySelector('.tag')?.innerText === '%1');
            // A card is drawn only once it has been in view.
            (card ?? [...document.querySelectorAll('card-view')].at(-1))?.scrollIntoView();
            const headers = [...card?.querySelectorAll('tb-data-table-header-cell') ?? []].map(h => h.innerText.trim());
            return card?.querySelectorAll('tb-data-table-content-cell')[headers.indexOf('Step')]?.innerText ?? '-1';
        })())";
    const QString text = evaluate(tab, script.arg(tag)).toString().remove(',').trimmed();
    return text.isEmpty() ? -1 : text.toInt();
}

QWidget *dialogOf(QWidget *window, const QWidget *except)
{
    QWidget *found = window;
    const auto isThere = [&] {
        for (QDialog *dialog : window->findChildren<QDialog *>())
            found = dialog->isVisible() && dialog != except ? dialog : found;
        return found != window;
    };
    if (!QTest::currentTestFailed() && !eventually(isThere))
        QTest::qFail("No dialog came.", __FILE__, __LINE__);
    return found;
}

QStringList selectRow(QWidget *scope, const QString &name, Qt::KeyboardModifiers modifiers)
{
    QStringList cells;
    const auto clickRow = [&](const QTableView *table) {
        const QModelIndex index = table->isVisible() ? rowOf(table, name) : QModelIndex();
        if (!index.isValid())
            return false;
        QTest::mouseClick(table->viewport(), Qt::LeftButton, modifiers, table->visualRect(index).center());
        for (int column = 0; column < table->model()->columnCount(); ++column)
            cells.append(index.siblingAtColumn(column).data().toString());
        return true;
    };
    if (!QTest::currentTestFailed()
        && !eventually([&] { return std::ranges::any_of(scope->findChildren<QTableView *>(), clickRow); }))
        QTest::qFail(qUtf8Printable("No row " + name), __FILE__, __LINE__);
    return cells;
}

void dropFile(QWidget *target, const QString &path)
{
    // A real drop goes to the widget under the pointer, and from there upward.
    for (QWidget *child : target->findChildren<QWidget *>(Qt::FindDirectChildrenOnly))
        target = !target->acceptDrops() && child->acceptDrops() ? child : target;
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(target, &enter);
    QVERIFY(enter.isAccepted());
    QCoreApplication::sendEvent(target, &drop);
}

} // namespace gpuperch::test
