#include "platform/localfiles.h"
#include "platform/portable/nativefiles.h"

#include <QThread>
#include <QUuid>

#include <ranges>

namespace gpuperch {
namespace {

// A pod that shares this disk takes a stage with such a name in it for one that is in use.
constexpr auto stageLock = "/live-lock";
// Beyond this, flushing the whole file system is quicker.
constexpr qsizetype maxFilesToFlush = 32;

// The lock goes last, so that whoever comes after an interrupted removal can finish it.
void removeStage(const QByteArray &folder)
{
    native::removeTree(folder + "/new");
    native::removeTree(folder);
}

void clearAbandonedStages(const QByteArray &folder)
{
    std::error_code ignored;
    for (const QByteArray &name : native::namesIn(folder + '/', ignored)) {
        const QByteArray stage = folder + '/' + name;
        if (!name.startsWith(stagePrefix) || localPathType(stage) != PathType::Folder)
            continue;
        if (const int lock = native::takeLock(stage + stageLock); lock >= 0) {
            removeStage(stage);
            native::releaseLock(lock);
        }
    }
}

tl::unexpected<Error> nameRefusal(const QByteArray &path)
{
    return cannotWrite(path, Tr::tr("this system does not allow that name"));
}

} // namespace

StagingFolder::~StagingFolder()
{
    if (!m_folder.isEmpty())
        removeStage(m_folder);
    if (m_lock < 0)
        return;
    native::releaseLock(m_lock);
    // On NFS, a file that is open keeps its folder from being removed.
    native::removeEmptyFolder(m_folder);
}

Result<void> StagingFolder::create()
{
    // The target's own name may come from the cluster too.
    if (!native::allowsPath(m_target.sliced(parentPath(m_target).size())))
        return nameRefusal(m_target);
    const PathType pathType = localPathType(m_target);
    const bool isFolder = pathType == PathType::Folder || pathType == PathType::ReadOnlyFolder;
    const QByteArray home = isFolder ? m_target : parentPath(m_target);
    native::makeFolderWithParents(home);
    clearAbandonedStages(parentPath(m_target));
    if (isFolder)
        clearAbandonedStages(m_target);

    const QByteArray folder = home + '/' + stagePrefix + QUuid::createUuid().toByteArray(QUuid::Id128).first(12);
    if (!native::makeStagedFolder(folder))
        return lastFailure({});
    m_folder = folder;
    m_lock = native::createLock(folder + stageLock);
    return m_lock < 0 ? lastFailure({}) : Result<void>();
}

Result<void> StagingFolder::makeFolder(const QByteArray &path) const
{
    if (!native::allowsPath(path))
        return nameRefusal(m_target + path);
    const bool exists = native::makeStagedFolder(staged(path)) || lastSystemError() == std::errc::file_exists;
    return exists ? Result<void>() : lastFailure(path);
}

Result<void> StagingFolder::openFile(QFile &file, const QByteArray &path) const
{
    if (!native::allowsPath(path))
        return nameRefusal(m_target + path);
    return native::openStagedFile(file, staged(path)) ? Result<void>() : lastFailure(path);
}

// A disk that has no permissions, such as a memory stick, still takes the file.
Result<void> StagingFolder::closeFile(QFile &file, const QByteArray &path, const FileEntry &entry) const
{
    native::setPermissions(file, entry.permissions);
    file.close();
    if (file.error() != QFile::NoError)
        return cannotWrite(m_target + path, file.errorString());
    native::setModifiedTime(staged(path), entry.modifiedAt);
    return {};
}

void StagingFolder::discard(const QByteArray &path) const
{
    if (native::allowsPath(path))
        native::removeTree(staged(path));
}

Result<void> StagingFolder::place(const FileTree &tree) const
{
    for (const auto &[path, entry] : tree) {
        if (!native::allowsPath(path))
            return nameRefusal(m_target + path);
    }
    QSet<QByteArray> kept;
    const Result<QByteArrayList> moved = pathsToMove(tree, m_target, [&](const QByteArray &path) {
        const PathType pathType = localPathType(m_target + path);
        if (pathType != PathType::Absent)
            kept.insert(path);
        return pathType;
    });
    if (!moved)
        return failure(moved.error());
    const Result<void> ready = makeLinks(tree).and_then([&] { return checkNamesAreApart(tree); }).and_then([&] {
        return prepareMoves(*moved);
    });
    if (!ready)
        return ready;
    if (QThread::currentThread()->isInterruptionRequested())
        return failure({Error::Cancelled});
    native::Renames renames;
    for (const QByteArray &path : *moved)
        renames.emplace_back(staged(path), m_target + path);
    if (const Result<void> renamed = native::renameAll(renames); !renamed)
        return renamed;
    // Last, and from the inside out, since a folder may be read-only.
    for (const auto &[path, entry] : std::views::reverse(tree)) {
        if (const QByteArray folder = m_target + path; entry.kind == FileEntry::Folder && !kept.contains(path)) {
            native::setModifiedTime(folder, entry.modifiedAt);
            native::setPermissions(folder, entry.permissions);
        }
    }
    return {};
}

// Every file has been written by now, so none can be written through one of these.
Result<void> StagingFolder::makeLinks(const FileTree &tree) const
{
    for (const auto &[path, entry] : tree) {
        if (entry.kind == FileEntry::Link) {
            if (!native::allowsLinkTo(entry.linkTarget))
                return cannotWrite(m_target + path,
                                   Tr::tr("this system does not allow a link to %1").arg(shownPath(entry.linkTarget)));
            if (!native::makeSymbolicLink(entry.linkTarget, staged(path)))
                return lastFailure(path);
            native::setModifiedTime(staged(path), entry.modifiedAt);
        } else if (entry.kind == FileEntry::HardLink && !native::makeHardLink(staged(entry.linkTarget), staged(path))) {
            return lastFailure(path);
        }
    }
    return {};
}

// Two files whose names the disk takes for one were written over each other. Only the disk knows its rules for case
// and accents, so this counts what it made.
Result<void> StagingFolder::checkNamesAreApart(const FileTree &tree) const
{
    std::map<QByteArray, qsizetype> counts;
    for (const auto &[path, entry] : tree) {
        if (!path.isEmpty())
            ++counts[parentPath(path)];
    }
    for (const auto &[folder, count] : counts) {
        std::error_code error;
        if (native::namesIn(staged(folder), error).size() < count)
            return cannotWrite(m_target + folder, error ? qt_error_string(error.value())
                                                        : Tr::tr("this disk cannot tell two of the names in it apart"));
    }
    return {};
}

// What replaces a file must be on the disk first, or a power cut could leave neither.
Result<void> StagingFolder::prepareMoves(const QByteArrayList &paths) const
{
    const std::optional<quint64> stageDisk = native::diskOf(m_folder);
    QByteArrayList replacing;
    for (const QByteArray &path : paths) {
        const QByteArray target = m_target + path;
        if (const std::optional<quint64> disk = native::diskOf(parentPath(target) + '/'); disk && disk != stageDisk)
            return cannotWrite(target, Tr::tr("its folder is on another disk than the rest of the target"));
        if (localPathType(target) == PathType::File)
            replacing.append(path);
    }
    if (replacing.size() > maxFilesToFlush) {
        if (const std::optional<bool> isFlushed = native::flushFileSystem(m_lock))
            return *isFlushed ? Result<void>() : lastFailure({});
    }
    for (const QByteArray &path : std::as_const(replacing)) {
        if (localPathType(staged(path)) == PathType::File && !native::flushToDisk(staged(path)))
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
