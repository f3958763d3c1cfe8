#pragma once

#include "models/domain/cluster.h"
#include "models/formats/imports/importedfile.h"
#include "models/planning/submitrequest.h"
#include "widgets/look/formdialog.h"

class QComboBox;
class QLineEdit;
class QPlainTextEdit;

namespace gpuperch {

class Notice;
class Workspace;

/// Shows what a manifest or a Submarine experiment would create, and creates it.
class ImportDialog : public FormDialog
{
    Q_OBJECT

public:
    /// The workspace's cluster must have a submitter.
    ImportDialog(const Workspace &workspace, const QString &path, QString text, ImportedFile file, QWidget *parent);

signals:
    void imported(const gpuperch::SubmitResult &receipt);

private:
    [[nodiscard]] SubmitRequest request() const;
    void gatherFacts();
    void replan();
    void create(QObject *owner, const Callback<void> &done);

    std::shared_ptr<Cluster> m_cluster;
    QString m_text;
    const ImportedFile m_file;
    ClusterFacts m_facts;
    Plan m_plan;
    QComboBox *m_namespace;
    QLineEdit *m_name = nullptr;
    Notice *m_verdict;
    QPlainTextEdit *m_preview;
    std::unique_ptr<QObject> m_lookup;
};

} // namespace gpuperch
