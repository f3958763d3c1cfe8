#include "platform/portable/nativefiles.h"

#include "platform/localfiles.h"
#include "platform/posix/variants.h"

#include <QDateTime>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

namespace gpuperch::native {
namespace {

namespace fs = std::filesystem;

constexpr QFile::Permissions ownerOnly = QFile::ReadOwner | QFile::WriteOwner;

/// The error number of the first that fails. A child does them, which goes on if this program is killed: a folder must
/// not be left with some new files and some old ones.
int renameInChild(const Renames &renames)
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

} // namespace

std::optional<FileEntry> entryAt(const QByteArray &path, Links links)
{
    posix::FileStatus status{};
    if ((links == Links::Followed ? stat : lstat)(path.constData(), &status) != 0)
        return std::nullopt;
    const timespec modified = posix::modifiedTime(status);
    const timespec changed = posix::changedTime(status);
    FileEntry entry = FileEntry::withMode(status.st_mode);
    entry.size = status.st_size;
    entry.modifiedAt = modified.tv_sec;
    entry.age = QDateTime::currentSecsSinceEpoch() - changed.tv_sec;
    for (const qint64 part :
         std::array<qint64, 5>{status.st_size, modified.tv_sec, modified.tv_nsec, changed.tv_sec, changed.tv_nsec})
        entry.stamp += QByteArray::number(part) + ' ';
    entry.identity = posix::identityOf(status.st_dev, status.st_ino);
    entry.hasOtherNames = status.st_nlink > 1;
    if (std::error_code ignored; entry.kind == FileEntry::Link)
        entry.linkTarget = fs::read_symlink(path.constData(), ignored).c_str();
    return entry;
}

QByteArrayList namesIn(const QByteArray &folder, std::error_code &error)
{
    QByteArrayList names;
    for (fs::directory_iterator each(folder.constData(), error); !error && each != end(each); each.increment(error))
        names.append(each->path().filename().c_str());
    return names;
}

std::optional<quint64> diskOf(const QByteArray &folder)
{
    posix::FileStatus status{};
    return stat(folder.constData(), &status) == 0 ? std::optional<quint64>(status.st_dev) : std::nullopt;
}

// Only the slash and the null byte mean anything here, and a FileTree's names have neither.
bool allowsPath(const QByteArray &)
{
    return true;
}

bool allowsLinkTo(const QByteArray &)
{
    return true;
}

void makeFolderWithParents(const QByteArray &path)
{
    std::error_code ignored;
    fs::create_directories(path.constData(), ignored);
}

bool makeStagedFolder(const QByteArray &path)
{
    return mkdir(path.constData(), 0700) == 0;
}

bool openStagedFile(QFile &file, const QByteArray &path)
{
    const int descriptor = open(path.constData(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    return descriptor >= 0
           && file.open(descriptor, QIODevice::ReadWrite | QIODevice::Unbuffered, QFile::AutoCloseHandle);
}

bool makeSymbolicLink(const QByteArray &target, const QByteArray &path)
{
    return symlink(target.constData(), path.constData()) == 0;
}

bool makeHardLink(const QByteArray &target, const QByteArray &path)
{
    return link(target.constData(), path.constData()) == 0;
}

void removeTree(const QByteArray &path)
{
    std::error_code ignored;
    fs::remove_all(path.constData(), ignored);
}

void removeEmptyFolder(const QByteArray &path)
{
    rmdir(path.constData());
}

void setModifiedTime(const QByteArray &path, qint64 seconds)
{
    const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {seconds, 0}}};
    utimensat(AT_FDCWD, path.constData(), times.data(), AT_SYMLINK_NOFOLLOW);
}

void setPermissions(const QByteArray &path, int permissions)
{
    chmod(path.constData(), static_cast<mode_t>(permissions));
}

void setPermissions(QFile &file, int permissions)
{
    fchmod(file.handle(), static_cast<mode_t>(permissions));
}

void restrictToOwner(const QString &folder)
{
    QFile::setPermissions(folder, ownerOnly | QFile::ExeOwner);
}

std::optional<QString> restrictToOwner(QFileDevice &file)
{
    return file.setPermissions(ownerOnly) ? std::nullopt : std::optional(file.errorString());
}

int createLock(const QByteArray &path)
{
    // Under another name until it is held, or another copy could take this stage for an abandoned one.
    const QByteArray unheld = path + "-new";
    const int descriptor = open(unheld.constData(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        rename(unheld.constData(), path.constData());
    return descriptor;
}

int takeLock(const QByteArray &path)
{
    const int descriptor = open(path.constData(), O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

void releaseLock(int descriptor)
{
    close(descriptor);
}

bool flushToDisk(QFileDevice &file)
{
    return posix::syncFile(file.handle()) || errno == EINVAL || errno == ENOTSUP;
}

bool flushToDisk(const QByteArray &path)
{
    QFile file;
    return !openLocal(file, path) || posix::syncFile(file.handle()) || errno == EINVAL;
}

Result<void> renameAll(const Renames &renames)
{
    const int cause = renameInChild(renames);
    for (const auto &[from, to] : renames) {
        if (localPathType(from) != PathType::Absent)
            return cannotWrite(to, qt_error_string(cause));
    }
    return {};
}

} // namespace gpuperch::native
