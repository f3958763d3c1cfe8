#pragma once

#include "models/domain/cluster.h"
#include "widgets/console/podchoice.h"
#include "widgets/look/theme.h"

#include <QTimer>

class QPushButton;
class QStackedWidget;

namespace gpuperch {

class LogSaveButton;
class LogView;
class Placeholder;
class StatusLine;

/// Follows the selected job's log, but only while it is visible.
class LogsTab : public QWidget
{
    Q_OBJECT

public:
    LogsTab();
    ~LogsTab() override;

    /// Call this at every update of the job's row. `job` is null if none is selected.
    void setJob(const std::shared_ptr<Cluster> &cluster, const JobPtr &job);
    /// Sets the text to show if the cluster no longer has the log. Selecting another job clears it.
    void setSavedLog(const QString &text);
    /// Sets the folder that holds the job's log if it was saved before a suspension. It is read whenever the log opens.
    void setKeptFolder(const QString &folder) { m_keptFolder = folder; }

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    struct Status
    {
        Tone tone = Tone::Neutral;
        QString message;
        QString detail;
    };

    [[nodiscard]] QWidget *makeToolbar();
    [[nodiscard]] QWidget *makeFailureBar();
    [[nodiscard]] LogQuery query() const;
    [[nodiscard]] bool canOpen() const;
    [[nodiscard]] bool isGone() const;
    [[nodiscard]] Status status() const;

    void restart();
    void open();
    void take(const QList<LogPiece> &pieces);
    void refresh();
    void presentAbsence();

    std::shared_ptr<Cluster> m_cluster;
    JobPtr m_job;
    QString m_savedLog;
    QString m_keptFolder;
    std::unique_ptr<QObject> m_streamOwner;
    QString m_waitReason;
    std::optional<Result<void>> m_outcome;
    bool m_hasWaitedForOutput = false;
    bool m_showsSavedLog = false;
    QTimer m_openDelay;
    Status m_saveReport;
    QTimer m_saveReportTime;

    LogView *m_view;
    Placeholder *m_placeholder;
    QStackedWidget *m_pages;
    PodChoice *m_choice;
    QPushButton *m_previous;
    StatusLine *m_status;
    QWidget *m_search;
    QPushButton *m_follow;
    LogSaveButton *m_save;
    QWidget *m_toolbar;
    StatusLine *m_failure;
    QWidget *m_failureBar;
};

} // namespace gpuperch
