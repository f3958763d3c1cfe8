#pragma once

#include "models/domain/job.h"

#include <QDialog>

class QLineEdit;
class QTreeWidget;

namespace gpuperch {

class Workspace;

/// Searches by name for any job or currently available action. It deletes itself when closed. `workspace` must outlive
/// it.
class CommandPalette : public QDialog
{
    Q_OBJECT

public:
    CommandPalette(QWidget *window, const Workspace &workspace);

signals:
    void jobChosen(const gpuperch::JobRef &job);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Entry
    {
        QString title;
        QString hint;
        std::function<void()> act;
    };

    void collectActions(const QWidget *holder, const QString &prefix);
    void collectButtons();
    void add(const Entry &entry);
    void search(const QString &text);
    void choose();

    const Workspace &m_workspace;
    QLineEdit *m_query;
    QTreeWidget *m_list;
    QList<Entry> m_commands;
    QList<Entry> m_shown;
};

} // namespace gpuperch
