#pragma once

#include "models/usage/usagereport.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace gpuperch {

class DayChart;
class Notice;
class PeriodPicker;
class Placeholder;
class UsageFigures;
class UsageTable;
class Workspace;

/// GPU-hours, cost and waiting times of a period, for the chosen namespace or all. It makes a report each time it is
/// shown, on another thread. `workspace` must outlive it.
class UsagePage : public QWidget
{
    Q_OBJECT

public:
    explicit UsagePage(Workspace &workspace);

protected:
    void showEvent(QShowEvent *event) override;

private:
    [[nodiscard]] QWidget *makeReportView();
    void follow();
    void gather();
    void addUp();
    void showReport(const UsageReport &report);
    void showFailure(const QString &title, const Error &error);

    Workspace &m_workspace;
    PeriodPicker *m_period;
    QComboBox *m_grouping;
    QPushButton *m_export;
    Notice *m_exportNotice;
    Notice *m_faults;
    QLabel *m_gaps;
    UsageFigures *m_figures;
    DayChart *m_chart;
    UsageTable *m_table;
    QLabel *m_noLines;
    QLabel *m_sources;
    Placeholder *m_placeholder;
    QStackedWidget *m_views;
    std::optional<UsageEvidence> m_evidence;
    UsageReport m_report;
    QString m_namespace;
    bool m_awaitsJobs = false;
    // The cluster is declared first so that it outlives the requests.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_requests;
};

} // namespace gpuperch
