#pragma once

#include "models/storage/history.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QStackedWidget;

namespace gpuperch {

class DesktopAlerts;
class FactList;
class LogSaveButton;
class Notice;
class Placeholder;
class RowTable;

/// Lists the ended jobs of one context, with the cause and log of the selected one. It reads `history` only while
/// visible. That and `alerts` must outlive it.
class HistoryPage : public QWidget
{
    Q_OBJECT

public:
    HistoryPage(History &history, const DesktopAlerts &alerts);
    ~HistoryPage() override;

    void setContext(const QString &context);

protected:
    void showEvent(QShowEvent *event) override;

private:
    [[nodiscard]] QWidget *makeDetails();
    void reload();
    void showList();
    void showChosen();
    void askToClear();

    History &m_history;
    const DesktopAlerts &m_alerts;
    QString m_context;
    QList<HistoryEntry> m_entries;
    HistoryEntry m_chosen;
    QTimer m_reloading;
    QLineEdit *m_filter;
    QPushButton *m_clear;
    Notice *m_failure;
    RowTable *m_table;
    Notice *m_cause;
    FactList *m_facts;
    QLabel *m_logTitle;
    QPlainTextEdit *m_log;
    LogSaveButton *m_save;
    QWidget *m_details;
    Placeholder *m_placeholder;
    QStackedWidget *m_pages;
};

} // namespace gpuperch
