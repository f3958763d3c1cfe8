#pragma once

#include "models/domain/cluster.h"
#include "models/operations/copyfiles.h"
#include "widgets/look/placeholder.h"
#include "widgets/look/rowtable.h"

#include <QDragEnterEvent>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QWidget>

class QLineEdit;
class QProgressBar;
class QStackedWidget;

namespace gpuperch {

class FilePreview;

/// Browses a claim or a job's files, shows what text and images hold, and copies files either way.
class FileBrowser : public QWidget
{
    Q_OBJECT

public:
    struct Start
    {
        FilePlace place;
        QString title;
        QString root = QStringLiteral("/"); ///< The browser goes no higher.
        QString folder = root;
    };

    /// `cluster` must have files.
    FileBrowser(std::shared_ptr<Cluster> cluster, Start start);

    [[nodiscard]] const QString &title() const { return m_start.title; }
    [[nodiscard]] const QString &folder() const { return m_folder; }
    [[nodiscard]] bool isCopying() const { return m_copying != nullptr; }
    /// Puts a widget at the start of the toolbar.
    void addTool(QWidget *tool);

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
    void askToRemove();
    void preview();
    void refresh();

    const Start m_start;
    QString m_folder; ///< Ends in a slash.
    QList<RemoteFile> m_files;
    bool m_isListed = false; ///< Until the folder is listed, an upload could replace files without asking.
    QLabel *m_path;
    QPushButton *m_up;
    QPushButton *m_reload;
    QList<QPushButton *> m_copyButtons;
    QAction *m_remove = nullptr;
    QHBoxLayout *m_toolbar;
    Notice *m_notice;
    QProgressBar *m_progress;
    RowTable *m_table;
    QLineEdit *m_filter;
    Placeholder *m_placeholder;
    QStackedWidget *m_list;
    FilePreview *m_preview;
    QString m_previewed;
    // Each of these members is declared after the one that it uses, so that it is destroyed first.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_connection;
    FileSession *m_session = nullptr;
    std::unique_ptr<QObject> m_listing;
    std::unique_ptr<QObject> m_previewing;
    std::unique_ptr<QObject> m_copying;
};

/// Returns the paths of the local files that are being dragged.
[[nodiscard]] QStringList localFilesIn(const QDropEvent *event);

} // namespace gpuperch
