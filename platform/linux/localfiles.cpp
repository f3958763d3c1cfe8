#include "platform/localfiles.h"

#include <QDateTime>
#include <QSet>
#include <QThread>
#include <QUuid>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <ranges>

namespace gpuperch {
namespace {

namespace fs = std::filesystem;
using FileStatus = struct stat;

// A pod that shares this disk takes a stage with such a name in it for one that is in use.
constexpr auto stageLock = "/live-lock";
// Beyond this, flushing the whole file system is quicker.
constexpr qsizetype maxFilesToFlush = 32;

QByteArrayList localNamesIn(const QByteArray &folder, std::error_code &error)
{
    QByteArrayList names;
    for (fs::directory_iterator each(folder.constData(), error); !error && each != end(each); each.increment(error))
        names.append(each->path().filename().c_str());
    return names;
}

QByteArrayList localNamesIn(const QByteArray &folder)
{
    std::error_code ignored;
    return localNamesIn(folder, ignored);
}

QByteArray inodeIn(const FileStatus &status)
{
    return QByteArray::number(qulonglong{status.st_dev}) + ':' + QByteArray::number(qulonglong{status.st_ino});
}

// Where there is no /proc, a writer shows only by the changes that it makes.
QSet<QByteArray> filesOpenForWriting()
{
    QSet<QByteArray> identities;
    for (const QByteArray &process : localNamesIn("/proc")) {
        const QByteArray folder = "/proc/" + process + "/fd/";
        for (const QByteArray &descriptor : process.toInt() > 0 ? localNamesIn(folder) : QByteArrayList()) {
            const QByteArray link = folder + descriptor;
            if (FileStatus status{}; lstat(link.constData(), &status) == 0 && (status.st_mode & S_IWUSR)
                                     && stat(link.constData(), &status) == 0)
                identities.insert(inodeIn(status));
        }
    }
    return identities;
}

FileEntry entryFor(const QByteArray &path, const FileStatus &status)
{
    FileEntry entry = FileEntry::withMode(status.st_mode);
    entry.size = status.st_size;
    entry.modifiedAt = status.st_mtim.tv_sec;
    entry.age = QDateTime::currentSecsSinceEpoch() - status.st_ctim.tv_sec;
    for (const qint64 part :
         {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec})
        entry.stamp += QByteArray::number(part) + ' ';
    entry.identity = inodeIn(status);
    entry.hasOtherNames = status.st_nlink > 1;
    if (std::error_code ignored; entry.kind == FileEntry::Link)
        entry.linkTarget = fs::read_symlink(path.constData(), ignored).c_str();
    return entry;
}

void setLocalTime(const QByteArray &path, qint64 modifiedAt)
{
    const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {modifiedAt, 0}}};
    utimensat(AT_FDCWD, path.constData(), times.data(), AT_SYMLINK_NOFOLLOW);
}

// The lock goes last, so that whoever comes after an interrupted removal can finish it.
void removeStage(const QByteArray &folder)
{
    std::error_code ignored;
    fs::remove_all(QByteArray(folder + "/new").constData(), ignored);
    fs::remove_all(folder.constData(), ignored);
}

void clearAbandonedStages(const QByteArray &folder)
{
    for (const QByteArray &name : localNamesIn(folder + '/')) {
        const QByteArray stage = folder + '/' + name;
        if (!name.startsWith(stagePrefix) || localPathType(stage) != PathType::Folder)
            continue;
        const int lock = open(QByteArray(stage + stageLock).constData(), O_RDWR | O_CLOEXEC | O_NOFOLLOW);
        if (lock < 0)
            continue;
        if (flock(lock, LOCK_EX | LOCK_NB) == 0)
            removeStage(stage);
        close(lock);
    }
}

using Renames = std::vector<std::pair<QByteArray, QByteArray>>;

/// The error number of the first that fails. A child does them, which goes on if this program is killed: a folder must
/// not be left with some new files and some old ones.
int renameAll(const Renames &renames)
{
    const auto run = [&renames] {
        for (const auto &[from, to] : renames) {
            if (rename(from.constData(), to.constData()) != 0)
                return errno;
        }
        return 0;
    };
    const pid_t child = renames.size() > 1 ? fork() : -1;
    if (child < 0)
        return run();
    if (child == 0) {
        setsid();
        _exit(run());
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
}

bool isRegularFile(int descriptor)
{
    FileStatus status{};
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

} // namespace

Result<SourceListing> surveyLocal(const QByteArray &source)
{
    SourceListing survey;
    for (QByteArrayList pending{QByteArray()}; !pending.isEmpty();) {
        if (QThread::currentThread()->isInterruptionRequested())
            return failure({Error::Cancelled});
        const QByteArray path = pending.takeLast();
        const QByteArray whole = source + path;
        std::error_code error;
        if (FileStatus status{}; (path.isEmpty() ? stat : lstat)(whole.constData(), &status) == 0) {
            survey.tree.emplace(path, entryFor(whole, status));
            for (const QByteArray &name : S_ISDIR(status.st_mode) ? localNamesIn(whole, error) : QByteArrayList()) {
                if (!name.startsWith(stagePrefix))
                    pending.append(path + '/' + name);
            }
        } else if (errno != ENOENT) {
            error.assign(errno, std::generic_category());
        }
        if (error)
            survey.complaint = Tr::tr("Cannot read %1: %2.").arg(shownPath(whole), qt_error_string(error.value()));
    }
    if (survey.tree.empty())
        return badInput(Tr::tr("There is no %1 on this computer. Check the path.").arg(shownPath(source)));
    const QSet<QByteArray> written = filesOpenForWriting();
    for (auto &[path, entry] : survey.tree)
        entry.isOpenForWriting = written.contains(entry.identity);
    return survey;
}

Result<FileTree> listLocalFolder(const QByteArray &folder)
{
    FileTree entries;
    std::error_code error;
    for (const QByteArray &name : localNamesIn(folder, error)) {
        const QByteArray path = folder + '/' + name;
        if (FileStatus status{}; lstat(path.constData(), &status) == 0)
            entries.emplace(name, entryFor(path, status));
        else if (errno != ENOENT)
            error.assign(errno, std::generic_category());
    }
    if (error)
        return failure(
            {Error::Refused,
             Tr::tr("Cannot read the folder %1: %2.").arg(shownPath(folder), QString::fromStdString(error.message()))});
    return entries;
}

bool createLocal(QFile &file, const QByteArray &path, int permissions)
{
    const int descriptor = open(path.constData(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return descriptor >= 0
           && file.open(descriptor, QIODevice::WriteOnly | QIODevice::Unbuffered, QFile::AutoCloseHandle)
           && fchmod(descriptor, static_cast<mode_t>(permissions)) == 0;
}

bool openLocal(QFile &file, const QByteArray &path)
{
    // A pipe that has taken the file's place would otherwise block.
    const int descriptor = open(path.constData(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return descriptor >= 0 && file.open(descriptor, QIODevice::ReadOnly | QIODevice::Unbuffered, QFile::AutoCloseHandle)
           && isRegularFile(descriptor);
}

PathType localPathType(const QByteArray &path)
{
    FileStatus status{};
    if (lstat(path.constData(), &status) != 0)
        return PathType::Absent;
    if (S_ISDIR(status.st_mode))
        return access(path.constData(), W_OK | X_OK) == 0 ? PathType::Folder : PathType::ReadOnlyFolder;
    return S_ISREG(status.st_mode) ? PathType::File : S_ISLNK(status.st_mode) ? PathType::Link : PathType::Special;
}

QByteArray realLocalPath(const QByteArray &path)
{
    std::error_code error;
    const fs::path whole = fs::absolute(path.constData(), error);
    const fs::path real = fs::weakly_canonical(whole, error);
    const QByteArray bytes = (error ? whole : real).c_str();
    return bytes.size() > 1 && bytes.endsWith('/') ? bytes.chopped(1) : bytes;
}

StagingFolder::~StagingFolder()
{
    if (!m_folder.isEmpty())
        removeStage(m_folder);
    if (m_lock < 0)
        return;
    close(m_lock);
    // On NFS, a file that is open keeps its folder from being removed.
    rmdir(m_folder.constData());
}

Result<void> StagingFolder::create()
{
    const PathType pathType = localPathType(m_target);
    const bool isFolder = pathType == PathType::Folder || pathType == PathType::ReadOnlyFolder;
    const QByteArray home = isFolder ? m_target : parentPath(m_target);
    std::error_code ignored;
    fs::create_directories(home.constData(), ignored);
    clearAbandonedStages(parentPath(m_target));
    if (isFolder)
        clearAbandonedStages(m_target);

    const QByteArray folder = home + '/' + stagePrefix + QUuid::createUuid().toByteArray(QUuid::Id128).first(12);
    if (mkdir(folder.constData(), 0700) != 0)
        return lastFailure({});
    m_folder = folder;
    // Under another name until it is held, or another copy could take this stage for an abandoned one.
    const QByteArray lock = folder + stageLock;
    const QByteArray unheld = lock + "-new";
    m_lock = open(unheld.constData(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (m_lock < 0)
        return lastFailure({});
    if (flock(m_lock, LOCK_EX | LOCK_NB) == 0)
        rename(unheld.constData(), lock.constData());
    return {};
}

Result<void> StagingFolder::makeFolder(const QByteArray &path) const
{
    return mkdir(staged(path).constData(), 0700) == 0 || errno == EEXIST ? Result<void>() : lastFailure(path);
}

Result<void> StagingFolder::openFile(QFile &file, const QByteArray &path) const
{
    const int descriptor = open(staged(path).constData(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (descriptor < 0 || !file.open(descriptor, QIODevice::ReadWrite | QIODevice::Unbuffered, QFile::AutoCloseHandle))
        return lastFailure(path);
    return {};
}

// A disk that has no permissions, such as a memory stick, still takes the file.
Result<void> StagingFolder::closeFile(QFile &file, const QByteArray &path, const FileEntry &entry) const
{
    fchmod(file.handle(), static_cast<mode_t>(entry.permissions));
    file.close();
    if (file.error() != QFile::NoError)
        return cannotWrite(m_target + path, file.errorString());
    setLocalTime(staged(path), entry.modifiedAt);
    return {};
}

void StagingFolder::discard(const QByteArray &path) const
{
    std::error_code ignored;
    fs::remove_all(staged(path).constData(), ignored);
}

Result<void> StagingFolder::place(const FileTree &tree) const
{
    QSet<QByteArray> kept;
    const Result<QByteArrayList> moved = pathsToMove(tree, m_target, [&](const QByteArray &path) {
        const PathType pathType = localPathType(m_target + path);
        if (pathType != PathType::Absent)
            kept.insert(path);
        return pathType;
    });
    if (!moved)
        return failure(moved.error());
    if (const Result<void> ready = makeLinks(tree).and_then([&] { return prepareMoves(*moved); }); !ready)
        return ready;
    if (QThread::currentThread()->isInterruptionRequested())
        return failure({Error::Cancelled});
    Renames renames;
    for (const QByteArray &path : *moved)
        renames.emplace_back(staged(path), m_target + path);
    const int cause = renameAll(renames);
    for (const auto &[from, to] : renames) {
        if (localPathType(from) != PathType::Absent)
            return cannotWrite(to, qt_error_string(cause));
    }
    // Last, and from the inside out, since a folder may be read-only.
    for (const auto &[path, entry] : std::views::reverse(tree)) {
        if (const QByteArray folder = m_target + path; entry.kind == FileEntry::Folder && !kept.contains(path)) {
            setLocalTime(folder, entry.modifiedAt);
            chmod(folder.constData(), static_cast<mode_t>(entry.permissions));
        }
    }
    return {};
}

// Every file has been written by now, so none can be written through one of these.
Result<void> StagingFolder::makeLinks(const FileTree &tree) const
{
    for (const auto &[path, entry] : tree) {
        if (entry.kind == FileEntry::Link) {
            if (symlink(entry.linkTarget.constData(), staged(path).constData()) != 0)
                return lastFailure(path);
            setLocalTime(staged(path), entry.modifiedAt);
        } else if (entry.kind == FileEntry::HardLink
                   && link(staged(entry.linkTarget).constData(), staged(path).constData()) != 0) {
            return lastFailure(path);
        }
    }
    return {};
}

// What replaces a file must be on the disk first, or a power cut could leave neither.
Result<void> StagingFolder::prepareMoves(const QByteArrayList &paths) const
{
    FileStatus stage{};
    stat(m_folder.constData(), &stage);
    QByteArrayList replacing;
    for (const QByteArray &path : paths) {
        const QByteArray target = m_target + path;
        if (FileStatus folder{};
            stat(QByteArray(parentPath(target) + '/').constData(), &folder) == 0 && folder.st_dev != stage.st_dev)
            return cannotWrite(target, Tr::tr("its folder is on another disk than the rest of the target"));
        if (localPathType(target) == PathType::File)
            replacing.append(path);
    }
    if (replacing.size() > maxFilesToFlush)
        return syncfs(m_lock) == 0 ? Result<void>() : lastFailure({});
    for (const QByteArray &path : std::as_const(replacing)) {
        if (QFile file; localPathType(staged(path)) == PathType::File && openLocal(file, staged(path))
                        && fsync(file.handle()) != 0 && errno != EINVAL)
            return lastFailure(path);
    }
    return {};
}

tl::unexpected<Error> StagingFolder::lastFailure(const QByteArray &path) const
{
    const QString cause = qt_error_string();
    return cannotWrite(m_target + path, cause);
}

} // namespace gpuperch
