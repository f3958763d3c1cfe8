#pragma once

#include <QDialog>

#include <memory>

class QLabel;

namespace gpuperch {

class SetupReport;
class StatusDot;
class Workspace;

/// Checks the set-up, and shows each finding as it comes. It deletes itself when closed. `workspace` must outlive it.
class SetupCheckDialog : public QDialog
{
    Q_OBJECT

public:
    SetupCheckDialog(Workspace &workspace, QWidget *parent);
    ~SetupCheckDialog() override;

    void start();

private:
    struct Line
    {
        QString title;
        StatusDot *dot;
        QLabel *verdict;
        QLabel *message;
        QLabel *detail;
    };

    void refresh();
    void copy() const;

    Workspace &m_workspace;
    QLabel *m_summary;
    QList<Line> m_lines; ///< One for each topic.
    QString m_context;
    std::unique_ptr<SetupReport> m_setupCheck;
};

} // namespace gpuperch
