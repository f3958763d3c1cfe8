#pragma once

#include "app/catalog.h"
#include "models/domain/job.h"
#include "models/workspace/workspace.h"
#include "tests/support/await.h"

#include <QSettings>
#include <QUrl>
#include <QWidget>
#include <Qt>

class QTableView;

namespace gpuperch::test {

/// The real window, wired as gpuperch-desktop wires it. Its settings outlive it, as they would a restart.
class Desktop
{
public:
    explicit Desktop(const Workspace::Request &request = {});
    ~Desktop();
    Q_DISABLE_COPY_MOVE(Desktop)

    static void forgetSettings();

    [[nodiscard]] QWidget *window() const { return m_window.get(); }
    [[nodiscard]] QTableView *table() const;
    /// The cell of the job list in the column with this title; null if there is no such row.
    [[nodiscard]] QString cell(const QString &job, const QString &column) const;
    [[nodiscard]] bool waitForState(const QString &job, const QString &state) const;
    void select(const QString &job) const;
    /// The row of a job on one of several clusters, or -1.
    [[nodiscard]] int rowOn(const QString &context, const QString &job) const;
    void selectOn(const QString &context, const QString &job, Qt::KeyboardModifiers modifiers = {}) const;
    /// Selects the job, presses Connect, and returns the new tab.
    [[nodiscard]] QWidget *connectTo(const QString &job) const;
    /// Of the pane below the list.
    QWidget *openTab(const QString &title) const;
    [[nodiscard]] Workspace &workspace() { return m_workspace; }
    [[nodiscard]] QWidget *openWizard() const;

private:
    Catalog m_catalog;
    QSettings m_settings;
    Preferences m_preferences;
    Workspace m_workspace;
    std::unique_ptr<QWidget> m_window;
};

// What a user can do and see. Widgets are found by their text or accessible name, and only while they are visible.
// Each waits for its widget, and fails the test if it never shows.

void click(QWidget *scope, const QString &button);
/// Replaces what the editor holds. Of several with that name, the last.
void type(QWidget *scope, const QString &editor, const QString &text);
void choose(QWidget *scope, const QString &comboBox, const QString &item);
[[nodiscard]] QString textIn(QWidget *scope, const QString &editor);
/// Every visible label and code view, a line each.
[[nodiscard]] QString visibleText(const QWidget *scope);
[[nodiscard]] bool comesToShow(const QWidget *scope, const QString &text);

/// Runs JavaScript in the tab's page; invalid while it has none.
[[nodiscard]] QVariant evaluate(const QWidget *tab, const QString &script);
[[nodiscard]] QUrl pageUrl(const QWidget *tab);
/// The newest step that TensorBoard's page shows on its card of `tag`, or -1.
[[nodiscard]] int stepOnPage(const QWidget *tab, const QString &tag = "loss");

/// Waits for the dialog in front, other than `except`.
[[nodiscard]] QWidget *dialogOf(QWidget *window, const QWidget *except = nullptr);
/// Clicks the row of a visible table whose first cell is `name`, and returns the row's cells.
QStringList selectRow(QWidget *scope, const QString &name, Qt::KeyboardModifiers modifiers = {});
void dropFile(QWidget *target, const QString &path);

} // namespace gpuperch::test

#define VERIFY_SHOWS(scope, text) QVERIFY(comesToShow(scope, text))
