#pragma once

#include "base/result.h"

#include <QDialog>

class QComboBox;
class QLineEdit;
class QPushButton;
class QVBoxLayout;

namespace gpuperch {

class Notice;

/// Asks for a few values and acts on them. If that fails, it stays open with the reason and with all that was typed.
/// It deletes itself when closed.
class FormDialog : public QDialog
{
    Q_OBJECT

public:
    using Action = std::function<void(QObject *owner, const Callback<void> &done)>;

    FormDialog(const QString &title, const QString &help, const QString &actionTitle, QWidget *parent);

    QLineEdit *addText(const QString &label, const QString &text = {}, const QString &placeholder = {});
    QComboBox *addChoice(const QString &label, const QStringList &items);
    void addWidget(QWidget *widget);
    /// Shows or hides an editor that addText() or addChoice() returned.
    static void setShown(QWidget *editor, bool isShown);

    /// Whatever `action` captures outlives the calls that it makes.
    void setAction(Action action) { m_action = std::move(action); }
    /// Makes Enter cancel the dialog, for an action that cannot be undone.
    void setCancelAsDefault();
    /// Lets the user close it while it acts, for a long action that can safely be taken up again.
    void setInterruptible() { m_isInterruptible = true; }
    void reject() override;

private:
    void act();

    QWidget *m_form;
    Notice *m_refusal;
    QPushButton *m_cancel;
    QPushButton *m_apply;
    bool m_isInterruptible = false;
    Action m_action;
    std::unique_ptr<QObject> m_request;
};

} // namespace gpuperch
