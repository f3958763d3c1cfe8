#pragma once

#include "models/feeds/classfeed.h"
#include "models/operations/enrol.h"
#include "models/operations/jobcontroller.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QStackedWidget;

namespace gpuperch {

class ClassCurves;
class Notice;
class Placeholder;
class RowTable;
class Workspace;

/// Shows how each student of a class is getting on, with their curves, and makes and ends classes. It watches the
/// cluster only while it is shown. `workspace` must outlive it.
class ClassPage : public QWidget
{
    Q_OBJECT

public:
    explicit ClassPage(Workspace &workspace);
    ~ClassPage() override;

signals:
    void jobRequested(const gpuperch::JobRef &job);

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    [[nodiscard]] QWidget *makeToolbar();
    [[nodiscard]] QList<Standing> selected() const;
    [[nodiscard]] bool mayChange() const;
    void follow(bool isShown);
    void showClasses();
    void showPlaceholder();
    void showSelection();
    void askToEnrol(const QString &className);
    void askToReissue();
    void askToEnd(const QList<Standing> &students, const QString &title);
    void tellOfEnrolment(const Enrolment &enrolment, const QList<Admission> &admissions);

    Workspace &m_workspace;
    ClassFeed m_feed;
    JobController m_controller;
    QString m_className;
    QString m_newClass;                ///< One that was just made, and is shown as soon as the feed has it.
    QHash<QString, QString> m_folders; ///< By class, where its kubeconfigs last went.
    QList<Standing> m_standings;
    bool m_isShown = false;
    QComboBox *m_classes;
    RowTable *m_table;
    ClassCurves *m_curves;
    QAction *m_showJob;
    QAction *m_reissue;
    QAction *m_endForSome;
    QAction *m_add;
    QAction *m_end;
    QAction *m_create;
    QLabel *m_summary;
    Notice *m_feedNotice;
    Notice *m_actionNotice;
    Placeholder *m_placeholder;
    QStackedWidget *m_pages;
};

} // namespace gpuperch
