#pragma once

#include "models/formats/roster/roster.h"
#include "models/operations/enrol.h"
#include "widgets/look/formdialog.h"

#include <QTimer>

class QCheckBox;
class QLabel;

namespace gpuperch {

class ClassFeed;
class RowTable;

/// Makes a class from a roster, or adds students to one. It shows beforehand what each student would get.
class EnrolmentDialog : public FormDialog
{
    Q_OBJECT

public:
    /// With an empty `className` it asks for one. `feed` must outlive it, and its cluster must have a ClassControl.
    EnrolmentDialog(const ClassFeed &feed, const QString &className, const QString &folder, QWidget *parent);

signals:
    void enrolled(const gpuperch::Enrolment &enrolment, const QList<gpuperch::Admission> &admissions);

private:
    [[nodiscard]] QWidget *makePathField(const QString &label, QLineEdit *editor, bool isFolder);
    [[nodiscard]] Course course() const;
    [[nodiscard]] Result<Roster> roster() const;
    [[nodiscard]] Enrolment enrolmentOf(const Roster &roster) const;
    void showPreview();
    void enrolAll(const Callback<void> &done);

    const ClassFeed &m_feed;
    const std::shared_ptr<Cluster> m_cluster;
    QLineEdit *m_name;
    QLineEdit *m_roster;
    QComboBox *m_idColumn;
    RowTable *m_preview;
    QLabel *m_summary;
    QLineEdit *m_gpus;
    QLineEdit *m_volumeSize;
    QLineEdit *m_storageClass;
    QLineEdit *m_validity;
    QLineEdit *m_folder;
    QCheckBox *m_renews;
    QString m_chosenColumn;
    QTimer m_typing;
    std::unique_ptr<QObject> m_calls; ///< It is declared after the cluster, so that the calls end first.
};

/// Returns the folder that is suggested for a class's kubeconfigs.
[[nodiscard]] QString usualKubeconfigFolder(const QString &className);

} // namespace gpuperch
