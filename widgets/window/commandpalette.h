#pragma once

#include "models/domain/job.h"

#include <QDialog>

class QLineEdit;
class QTreeWidget;

namespace gpuperch {

class Workspace;

/// Finds any job, page or available action from a few of its letters. It deletes itself when closed. `workspace` must
/// outlive it.
class CommandPalette : public QDialog
{
    Q_OBJECT

public:
    CommandPalette(QWidget *window, Workspace &workspace);

signals:
    void jobChosen(const gpuperch::JobRef &job);
    void pageChosen(const QString &id);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Entry
    {
        QString title;
        QString hint;
        std::function<void()> act;
        int score = 0;
    };

    void collectActions(const QWidget *holder, const QString &prefix);
    void collectButtons();
    void collectOtherPages();
    [[nodiscard]] QList<Entry> jobsMatching(const QStringList &words);
    void add(const Entry &entry);
    void search(const QString &text);
    void choose();

    Workspace &m_workspace;
    QLineEdit *m_query;
    QTreeWidget *m_list;
    QList<Entry> m_commands;
    QList<Entry> m_shown;
};

} // namespace gpuperch
