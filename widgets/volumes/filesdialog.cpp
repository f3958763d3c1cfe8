#include "widgets/volumes/filesdialog.h"

#include "base/filenames.h"
#include "widgets/look/controls.h"

#include <QDateTime>
#include <QDir>
#include <QLocale>
#include <QMimeData>
#include <QProgressBar>
#include <QStackedWidget>
#include <QUrl>

#include <filesystem>

namespace gpuperch {
namespace {

constexpr int progressSteps = 1000;

} // namespace

FilesDialog::FilesDialog(std::shared_ptr<Cluster> cluster, FilePlace place, QWidget *parent)
    : QDialog(parent),
      m_place(std::move(place)),
      m_folder(u"/"_s),
      m_path(makeParagraph({}, role::strong)),
      m_up(makeIconButton(u"chevron-up"_s, Tr::tr("Parent folder"))),
      m_reload(makeIconButton(u"arrow-clockwise"_s, Tr::tr("Reload"))),
      m_copyButtons{makeButton(Tr::tr("Upload Files…")), makeButton(Tr::tr("Upload a Folder…")),
                    makeButton(Tr::tr("Download…"), role::primary)},
      m_notice(new Notice),
      m_progress(new QProgressBar),
      m_table(new RowTable({{Tr::tr("Name"), 200, 1},
                            {Tr::tr("Size"), 110, 0, RowTable::Column::Secondary},
                            {Tr::tr("Modified"), 180, 0, RowTable::Column::Secondary}})),
      m_placeholder(new Placeholder),
      m_list(new QStackedWidget),
      m_cluster(std::move(cluster))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(Tr::tr("Files on %1").arg(m_place.name));
    setAcceptDrops(true);
    resize(820, 540);
    m_table->setAccessibleName(Tr::tr("Files"));
    m_progress->setRange(0, progressSteps);
    m_progress->setTextVisible(false);
    m_list->addWidget(m_table);
    m_list->addWidget(m_placeholder);
    QHBoxLayout *toolbar = row({m_up, m_reload, m_path, m_copyButtons[0], m_copyButtons[1], m_copyButtons[2]});
    toolbar->setStretchFactor(m_path, 1);
    QVBoxLayout *page = column({fill(new QWidget, column({toolbar, m_notice, m_progress}, 10), 16, 12)}, 0);
    page->addWidget(m_list, 1);
    fill(this, page);

    const auto uploadAll = std::bind_front(&FilesDialog::upload, this);
    connect(m_up, &QPushButton::clicked, this, [this] { browse(m_folder.section(u'/', 0, -3) + u'/'); });
    connect(m_reload, &QPushButton::clicked, this, [this] { browse(m_folder); });
    connect(m_copyButtons[0], &QPushButton::clicked, this,
            [=, this] { pick(Tr::tr("Upload files"), QFileDialog::ExistingFiles, uploadAll); });
    connect(m_copyButtons[1], &QPushButton::clicked, this,
            [=, this] { pick(Tr::tr("Upload a folder"), QFileDialog::Directory, uploadAll); });
    connect(m_copyButtons[2], &QPushButton::clicked, this, [this] {
        pick(Tr::tr("Download into"), QFileDialog::Directory,
             [this](const QStringList &folders) { download(folders.first()); });
    });
    connect(m_table, &RowTable::selectedRowsChanged, this, &FilesDialog::refresh);
    connect(m_table, &RowTable::activated, this, [this](const QModelIndex &index) {
        if (const RemoteFile file = m_files.value(index.row()); file.isFolder)
            browse(m_folder + file.name + u'/');
    });
    openSession();
}

void FilesDialog::reject()
{
    if (m_copying)
        confirm(this, Tr::tr("Stop copying and close?"), Tr::tr("Stop"), [this] { QDialog::reject(); });
    else
        QDialog::reject();
}

void FilesDialog::dragEnterEvent(QDragEnterEvent *event)
{
    event->setAccepted(m_isListed && !m_copying && !localFilesIn(event).isEmpty());
}

void FilesDialog::dropEvent(QDropEvent *event)
{
    upload(localFilesIn(event));
}

void FilesDialog::openSession()
{
    if (m_copying)
        stopCopying();
    m_listing.reset();
    m_isListed = false;
    m_session = nullptr;
    m_connection = std::make_unique<QObject>();
    const auto onWait = [this](const QString &message) {
        m_placeholder->present({.title = Tr::tr("Opening %1").arg(m_place.name), .message = message, .isBusy = true});
    };
    onWait(Tr::tr("Starting a small pod that mounts it."));
    m_list->setCurrentWidget(m_placeholder);
    refresh();
    m_cluster->podAccess()->openFiles(m_place, m_connection.get(), onWait,
                                      [this](const Result<FileSession *> &session) {
                                          m_session = session.value_or(nullptr);
                                          if (session)
                                              browse(m_folder);
                                          else
                                              showFiles(failure(session.error()));
                                      });
}

void FilesDialog::browse(const QString &folder)
{
    if (m_folder != folder) {
        m_folder = folder;
        m_files.clear();
        m_isListed = false;
        m_table->setRows({});
    }
    m_listing = std::make_unique<QObject>();
    m_session->list(folder, m_listing.get(), std::bind_front(&FilesDialog::showFiles, this));
    refresh();
}

void FilesDialog::showFiles(const Result<QList<RemoteFile>> &files)
{
    m_files = files.value_or(QList<RemoteFile>());
    m_isListed = files.has_value();
    QList<RowTable::Row> rows;
    for (const auto &[name, isFolder, size, modifiedAt] : std::as_const(m_files)) {
        rows.append(
            {name,
             {shownFileName(isFolder ? name + u'/' : name), isFolder ? QString() : QLocale().formattedDataSize(size),
              QLocale().toString(QDateTime::fromSecsSinceEpoch(modifiedAt), QLocale::ShortFormat)}});
    }
    m_table->setRows(rows);
    if (files)
        m_placeholder->present({Tr::tr("This folder is empty"), Tr::tr("Drop files or folders here to upload them.")});
    else
        m_placeholder->present({Tr::tr("Cannot show the files"),
                                files.error().message,
                                files.error().detail,
                                {{Tr::tr("Try again"), [this] { openSession(); }}}});
    m_list->setCurrentWidget(rows.isEmpty() ? static_cast<QWidget *>(m_placeholder) : m_table);
}

void FilesDialog::pick(const QString &title, QFileDialog::FileMode mode,
                       const std::function<void(const QStringList &)> &take)
{
    auto *dialog = new QFileDialog(this, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    connect(dialog, &QFileDialog::filesSelected, this, take, Qt::QueuedConnection);
    dialog->open();
}

void FilesDialog::upload(const QStringList &paths)
{
    QList<FileCopy> copies;
    QStringList clashes;
    for (const QString &path : paths) {
        copies.append({FileCopy::Upload, path, m_folder});
        if (const QString name = QDir(path).dirName();
            std::ranges::find(m_files, name, &RemoteFile::name) != m_files.end())
            clashes.append(name);
    }
    confirmAndCopy(copies, clashes);
}

void FilesDialog::download(const QString &localFolder)
{
    QList<FileCopy> copies;
    QStringList clashes;
    for (const qsizetype position : m_table->selectedPositions()) {
        const QString &name = m_files[position].name;
        copies.append({FileCopy::Download, m_folder + name, localFolder + u'/'});
        std::error_code ignored;
        const std::string local = bytesOfFileName(localFolder + u'/' + name).toStdString();
        if (std::filesystem::exists(std::filesystem::symlink_status(local, ignored)))
            clashes.append(shownFileName(name));
    }
    confirmAndCopy(copies, clashes);
}

void FilesDialog::confirmAndCopy(const QList<FileCopy> &copies, const QStringList &clashes)
{
    const auto start = [this, copies] {
        m_copying = std::make_unique<QObject>();
        copyFiles(*m_session, copies, m_copying.get(), std::bind_front(&FilesDialog::showProgress, this),
                  std::bind_front(&FilesDialog::finishCopying, this));
        refresh();
    };
    if (clashes.isEmpty())
        start();
    else
        confirm(this,
                Tr::tr("These are there already: %1.\n\nReplace the files that have the same names?")
                    .arg(oneLine(clashes.join(u", "), 300)),
                Tr::tr("Replace"), start);
}

void FilesDialog::showProgress(const FileCopy &copy, const TransferProgress &progress)
{
    const Offer stop{Tr::tr("Stop"), [this] { stopCopying(); }};
    m_notice->present(
        {.message = Tr::tr("Copying %1: %2").arg(shownFileName(QDir(copy.source).dirName()), progress.text()),
         .offers = {stop}});
    m_progress->setValue(static_cast<int>(progress.bytes * progressSteps
                                          / std::max({progress.bytes, progress.expectedBytes, qint64{1}})));
}

void FilesDialog::stopCopying()
{
    finishCopying(failure({Error::Cancelled, Tr::tr("Stopped. No file is left half written.")}));
}

void FilesDialog::finishCopying(const Result<TransferReport> &report)
{
    if (!report)
        m_notice->presentDismissible({Tone::Bad, report.error().message, report.error().detail});
    else if (report->skipped.isEmpty())
        m_notice->presentDismissible({Tone::Good, report->text()});
    else
        m_notice->presentDismissible({Tone::Bad, report->text() + u' ' + report->omissionText()});
    browse(m_folder);
    // Last, since it owns the callback that is running.
    const std::unique_ptr<QObject> ended = std::move(m_copying);
    refresh();
}

void FilesDialog::refresh()
{
    m_path->setText(m_place.name + u':' + shownFileName(m_folder));
    m_up->setEnabled(m_session && m_folder != u"/");
    m_reload->setEnabled(m_session);
    for (QPushButton *button : std::as_const(m_copyButtons))
        button->setEnabled(m_isListed && !m_copying
                           && (button != m_copyButtons.last() || !m_table->selectedPositions().isEmpty()));
    m_progress->setVisible(m_copying != nullptr);
}

QStringList localFilesIn(const QDropEvent *event)
{
    QStringList paths;
    for (const QUrl &url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            paths.append(url.toLocalFile());
    }
    return paths;
}

} // namespace gpuperch
