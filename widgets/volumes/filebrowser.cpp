#include "widgets/volumes/filebrowser.h"

#include "base/filenames.h"
#include "base/steps.h"
#include "widgets/look/controls.h"
#include "widgets/volumes/filepreview.h"

#include <QDateTime>
#include <QDir>
#include <QLineEdit>
#include <QLocale>
#include <QMimeData>
#include <QProgressBar>
#include <QSplitter>
#include <QStackedWidget>
#include <QUrl>

#include <filesystem>

namespace gpuperch {
namespace {

constexpr int progressSteps = 1000;

QString withFinalSlash(const QString &folder)
{
    return folder.endsWith(u'/') ? folder : folder + u'/';
}

} // namespace

FileBrowser::FileBrowser(std::shared_ptr<Cluster> cluster, Start start)
    : m_start(std::move(start)),
      m_folder(withFinalSlash(m_start.folder)),
      m_path(makePathLabel(role::strong)),
      m_up(makeIconButton(u"chevron-up"_s, Tr::tr("Parent folder"))),
      m_reload(makeIconButton(u"arrow-clockwise"_s, Tr::tr("Reload"))),
      m_copyButtons{makeButton(Tr::tr("Upload Files…")), makeButton(Tr::tr("Upload a Folder…")),
                    makeButton(Tr::tr("Download…"), role::primary)},
      m_toolbar(row({m_up, m_reload, nullptr, m_copyButtons[0], m_copyButtons[1], m_copyButtons[2]})),
      m_notice(new Notice),
      m_progress(new QProgressBar),
      m_table(new RowTable({{Tr::tr("Name"), 120, 1},
                            {Tr::tr("Size"), 80, 0, RowTable::Column::Secondary},
                            {Tr::tr("Modified"), 130, 0, RowTable::Column::Secondary, 1}})),
      m_filter(makeFilterBox(Tr::tr("Filter files"), {})),
      m_placeholder(new Placeholder),
      m_list(new QStackedWidget),
      m_preview(new FilePreview),
      m_cluster(std::move(cluster))
{
    setAcceptDrops(true);
    m_table->setAccessibleName(Tr::tr("Files"));
    m_progress->setRange(0, progressSteps);
    m_progress->setTextVisible(false);
    m_list->addWidget(m_table);
    m_list->addWidget(m_placeholder);
    QHBoxLayout *place = row({m_path, m_filter});
    place->setStretchFactor(m_path, 1);
    auto *splitter = new QSplitter;
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_list);
    splitter->addWidget(m_preview);
    splitter->setSizes({1000, 1000});
    QVBoxLayout *page = column({fill(new QWidget, column({m_toolbar, place, m_notice, m_progress}, 6), 16, 8)}, 0);
    page->addWidget(splitter, 1);
    fill(this, page);

    m_remove = m_table->addAction(Tr::tr("Remove…"), QKeySequence::Delete, this, &FileBrowser::askToRemove);
    m_remove->setShortcutContext(Qt::WidgetShortcut);
    // Only a cluster that may be written to has pod access.
    m_remove->setVisible(m_cluster->podAccess());
    for (QPushButton *upload : m_copyButtons.first(2))
        upload->setHidden(!m_cluster->podAccess());
    const auto uploadAll = std::bind_front(&FileBrowser::upload, this);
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
    connect(m_filter, &QLineEdit::textChanged, m_table, &RowTable::setFilter);
    connect(m_table, &RowTable::selectedRowsChanged, this, &FileBrowser::refresh);
    connect(m_table, &RowTable::activated, this, [this](const QModelIndex &index) {
        if (const RemoteFile file = m_files.value(m_table->positionOf(index)); file.isFolder)
            browse(m_folder + file.name + u'/');
    });
    openSession();
}

void FileBrowser::addTool(QWidget *tool)
{
    m_toolbar->insertWidget(0, tool);
}

void FileBrowser::dragEnterEvent(QDragEnterEvent *event)
{
    event->setAccepted(m_cluster->podAccess() && m_isListed && !m_copying && !localFilesIn(event).isEmpty());
}

void FileBrowser::dropEvent(QDropEvent *event)
{
    upload(localFilesIn(event));
}

void FileBrowser::openSession()
{
    if (m_copying)
        stopCopying();
    m_listing.reset();
    m_previewing.reset();
    m_previewed.clear();
    m_isListed = false;
    m_session = nullptr;
    m_connection = std::make_unique<QObject>();
    const auto onWait = [this](const QString &message) {
        m_placeholder->present({.title = Tr::tr("Opening %1").arg(m_start.title), .message = message, .isBusy = true});
    };
    onWait(m_start.place.kind == FilePlace::Job ? QString()
                                                : Tr::tr("Starting a small helper pod to reach the files."));
    m_list->setCurrentWidget(m_placeholder);
    refresh();
    m_cluster->files()->open(m_start.place, m_connection.get(), onWait, [this](const Result<FileSession *> &session) {
        m_session = session.value_or(nullptr);
        if (session)
            browse(m_folder);
        else
            showFiles(failure(session.error()));
    });
}

void FileBrowser::browse(const QString &folder)
{
    if (m_folder != folder) {
        m_folder = folder;
        m_files.clear();
        m_isListed = false;
        m_table->setRows({});
        m_filter->clear();
    }
    m_listing = std::make_unique<QObject>();
    m_session->list(folder, m_listing.get(), std::bind_front(&FileBrowser::showFiles, this));
    refresh();
}

void FileBrowser::showFiles(const Result<QList<RemoteFile>> &files)
{
    m_files = files.value_or(QList<RemoteFile>());
    m_isListed = files.has_value();
    QList<RowTable::Row> rows;
    for (const auto &[name, isFolder, size, modifiedAt, kind] : std::as_const(m_files)) {
        rows.append(
            {name,
             {shownFileName(isFolder ? name + u'/' : name), isFolder ? QString() : QLocale().formattedDataSize(size),
              QLocale().toString(QDateTime::fromSecsSinceEpoch(modifiedAt), QLocale::ShortFormat)},
             Tone::Neutral,
             {{1, isFolder ? -1 : size}, {2, modifiedAt}}});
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

void FileBrowser::pick(const QString &title, QFileDialog::FileMode mode,
                       const std::function<void(const QStringList &)> &take)
{
    auto *dialog = new QFileDialog(this, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    connect(dialog, &QFileDialog::filesSelected, this, take, Qt::QueuedConnection);
    dialog->open();
}

void FileBrowser::upload(const QStringList &paths)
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

void FileBrowser::download(const QString &localFolder)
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

void FileBrowser::confirmAndCopy(const QList<FileCopy> &copies, const QStringList &clashes)
{
    const auto start = [this, copies] {
        if (!m_session)
            return;
        m_copying = std::make_unique<QObject>();
        copyFiles(*m_session, copies, m_copying.get(), std::bind_front(&FileBrowser::showProgress, this),
                  std::bind_front(&FileBrowser::finishCopying, this));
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

void FileBrowser::showProgress(const FileCopy &copy, const TransferProgress &progress)
{
    const Offer stop{Tr::tr("Stop"), [this] { stopCopying(); }};
    m_notice->present(
        {.message = Tr::tr("Copying %1: %2").arg(shownFileName(QDir(copy.source).dirName()), progress.text()),
         .offers = {stop}});
    m_progress->setValue(static_cast<int>(progress.bytes * progressSteps
                                          / std::max({progress.bytes, progress.expectedBytes, qint64{1}})));
}

void FileBrowser::stopCopying()
{
    finishCopying(failure({Error::Cancelled, Tr::tr("Stopped. No file is left half written.")}));
}

void FileBrowser::finishCopying(const Result<TransferReport> &report)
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

void FileBrowser::askToRemove()
{
    QStringList names;
    for (const qsizetype position : m_table->selectedPositions())
        names.append(m_files[position].name);
    const QString question = Tr::tr("Remove %1 from %2 for good?")
                                 .arg(oneLine(shownFileName(names.join(u", ")), 300), shownFileName(m_folder));
    confirm(this, question, Tr::tr("Remove"), [this, names, folder = m_folder] {
        if (!m_session)
            return;
        const auto removeOne = [session = m_session, folder](const QString &name, const Callback<void> &next) {
            session->remove(folder + name, true, session, next);
        };
        forEachInTurn(names, m_session, removeOne, [this](const Result<void> &outcome) {
            m_notice->presentDismissible(
                outcome ? Notice::Content()
                        : Notice::Content{Tone::Bad, outcome.error().message, outcome.error().detail});
            browse(m_folder);
        });
    });
}

void FileBrowser::preview()
{
    const QList<qsizetype> positions = m_table->selectedPositions();
    const RemoteFile file = m_files.value(positions.size() == 1 ? positions.first() : -1);
    const bool isShown = m_session && !file.name.isEmpty() && !file.isFolder;
    const QString version =
        isShown ? u"%1 %2 "_s.arg(file.size).arg(file.modifiedAt) + m_folder + file.name : QString();
    m_preview->setVisible(isShown);
    if (std::exchange(m_previewed, version) == version)
        return;
    m_previewing = std::make_unique<QObject>();
    if (isShown)
        m_preview->load(*m_session, m_folder + file.name, file.size, m_previewing.get());
}

void FileBrowser::refresh()
{
    preview();
    m_remove->setEnabled(m_isListed && !m_table->selectedPositions().isEmpty());
    m_path->setText(m_start.title + u':' + shownFileName(m_folder));
    m_up->setEnabled(m_session && m_folder != withFinalSlash(m_start.root));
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
