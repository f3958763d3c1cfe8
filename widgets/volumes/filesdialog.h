#pragma once

#include "models/domain/cluster.h"
#include "models/operations/copyfiles.h"
#include "widgets/look/placeholder.h"
#include "widgets/look/rowtable.h"

#include <QDialog>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>

class QProgressBar;
class QStackedWidget;

namespace gpuperch {

/// Browses a claim or a job's container, and copies files either way. It deletes itself when closed.
class FilesDialog : public QDialog
{
    Q_OBJECT

public:
    /// `cluster` must have pod access.
    FilesDialog(std::shared_ptr<Cluster> cluster, FilePlace place, QWidget *parent);

    void reject() override;

protected:
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void openSession();
    void browse(const QString &folder);
    void showFiles(const Result<QList<RemoteFile>> &files);
    void pick(const QString &title, QFileDialog::FileMode mode, const std::function<void(const QStringList &)> &take);
    void upload(const QStringList &paths);
    void download(const QString &localFolder);
    void confirmAndCopy(const QList<FileCopy> &copies, const QStringList &clashes);
    void showProgress(const FileCopy &copy, const TransferProgress &progress);
    void stopCopying();
    void finishCopying(const Result<TransferReport> &report);
    void refresh();

    const FilePlace m_place;
    QString m_folder; ///< Ends in a slash.
    QList<RemoteFile> m_files;
    bool m_isListed = false; ///< Until the folder is listed, an upload could replace files without asking.
    QLabel *m_path;
    QPushButton *m_up;
    QPushButton *m_reload;
    QList<QPushButton *> m_copyButtons;
    Notice *m_notice;
    QProgressBar *m_progress;
    RowTable *m_table;
    Placeholder *m_placeholder;
    QStackedWidget *m_list;
    // Each of these members is declared after the one that it uses, so that it is destroyed first.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_connection;
    FileSession *m_session = nullptr;
    std::unique_ptr<QObject> m_listing;
    std::unique_ptr<QObject> m_copying;
};

/// Returns the paths of the local files that are being dragged.
[[nodiscard]] QStringList localFilesIn(const QDropEvent *event);

} // namespace gpuperch
