#pragma once

#include "models/workspace/draft.h"

#include <QButtonGroup>
#include <QDialog>
#include <QPushButton>

class QCheckBox;
class QStackedWidget;

namespace gpuperch {

class DraftKeeper;
class FormPage;
class ShownCluster;
class Workspace;

/// The New Job window: steps on the left, and the verdict and equivalent command always in view.
/// It keeps the cluster that it was opened on, and deletes itself when closed.
class NewJobWizard : public QDialog
{
    Q_OBJECT

public:
    NewJobWizard(Workspace &workspace, const ShownCluster &home, QWidget *parent);

    /// Goes on with all that was typed into `former`, in its place on the screen, and closes it.
    void takeOver(NewJobWizard &former, const ShownCluster &home);
    /// Fills the draft from `line`. Asks first if that would replace what the user has typed.
    void fillFrom(const SubmitLine &line);
    /// Calls fillFrom() and goes to `field`. Offers to delete `replaced`, if given, once the copy is submitted.
    void fillFromCopy(const SubmitLine &copy, Field field, const JobRef &replaced);
    void useFolder(const QString &path) { m_draft.useFolder(path); }
    [[nodiscard]] bool isOn(const std::shared_ptr<Cluster> &cluster) const { return cluster == m_cluster; }
    void reject() override;

signals:
    void submitted(const gpuperch::SubmitResult &receipt);
    /// Asks for a wizard on that shown cluster to take over.
    void moveRequested(const QString &context);

protected:
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    [[nodiscard]] QWidget *makeSteps();
    [[nodiscard]] QLayout *makeTypeChoice();
    [[nodiscard]] QLayout *makeButtons();
    [[nodiscard]] bool hasErrors(const FormPage *page, bool onlyRevealed) const;
    [[nodiscard]] bool canReplace() const;
    void conclude(const SubmitResult &receipt);
    void askForCommand();
    void goTo(int step);
    void goToField(Field field);
    void next();
    void submit();
    void goToFirstError();
    void refresh();

    Draft m_draft;
    DraftKeeper *m_keeper;
    QList<FormPage *> m_pages;
    QButtonGroup m_steps;
    QSet<int> m_visited;
    QStackedWidget *m_stack;
    QPushButton *m_cancel;
    QPushButton *m_back;
    QPushButton *m_next;
    QPushButton *m_submit;
    QCheckBox *m_replaces;
    JobRef m_replaced;
    bool m_isPrefilled = false;
    std::shared_ptr<Cluster> m_cluster;
    const QString m_suggestedNamespace;
};

} // namespace gpuperch
