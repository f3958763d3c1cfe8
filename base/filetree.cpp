#include "base/filetree.h"

#include "base/filenames.h"

#include <QSet>

namespace gpuperch {
namespace {

bool belongsIn(const FileTree &tree, const QByteArray &path)
{
    if (path.isEmpty())
        return true;
    const QByteArray name = path.sliced(path.lastIndexOf('/') + 1);
    const auto parent = tree.find(parentPath(path));
    return path.startsWith('/') && !path.contains('\0') && !name.isEmpty() && name != "." && name != ".."
           && parent != tree.end() && parent->second.kind == FileEntry::Folder;
}

/// Reads the part of a `listingFormat` record that comes before the name.
std::optional<FileEntry> listedEntry(QByteArrayView rest, qint64 now)
{
    std::array<QByteArrayView, 6> fields;
    for (QByteArrayView &field : fields) {
        const qsizetype space = rest.indexOf(' ');
        if (space < 0)
            return std::nullopt;
        field = rest.first(space);
        rest = rest.sliced(space + 1);
    }
    FileEntry entry = FileEntry::withMode(fields[0].toUInt(nullptr, 16));
    entry.size = std::clamp<qint64>(fields[1].toLongLong(), 0, qint64{1} << 50);
    entry.modifiedAt = fields[2].toLongLong();
    entry.age = now - fields[3].toUInt();
    entry.hasOtherNames = fields[4].toInt() > 1;
    entry.identity = fields[5].toByteArray();
    entry.stamp = QByteArrayView(fields[1].begin(), fields[4].begin()).toByteArray().append(rest);
    return entry;
}

QString denialReason(const FileEntry &entry, PathType pathType)
{
    if (pathType == PathType::Special)
        return Tr::tr("it is a device, a pipe or a socket");
    if (entry.kind != FileEntry::Folder)
        return pathType == PathType::Folder || pathType == PathType::ReadOnlyFolder ? Tr::tr("it is a folder")
                                                                                    : QString();
    return pathType == PathType::Link   ? Tr::tr("it is a link")
           : pathType == PathType::File ? Tr::tr("it is a file")
                                        : QString();
}

} // namespace

FileEntry FileEntry::withMode(uint mode)
{
    const uint type = mode & 0170000;
    return {.kind = type == 0100000   ? File
                    : type == 0040000 ? Folder
                    : type == 0120000 ? Link
                                      : Special,
            .permissions = static_cast<int>(mode & 0777)};
}

// A name may hold any byte but a slash, and a path never has two slashes in a row. So only this can part two entries.
FileTree treeInListing(const QByteArray &listing)
{
    const QByteArray parting = "\n//";
    qsizetype start = listing.indexOf(parting);
    const QByteArrayList head = listing.left(start).split('\n');
    const qint64 now = head.first().toUInt();
    const QSet<QByteArray> written(head.begin() + 1, head.end());

    FileTree tree;
    while (start >= 0) {
        const qsizetype next = listing.indexOf(parting, start + parting.size());
        const qsizetype first = start + parting.size();
        const qsizetype size = std::max<qsizetype>((next < 0 ? listing.size() - 1 : next) - first, 0);
        const QByteArrayView record = QByteArrayView(listing).sliced(first, size);
        start = next;
        const qsizetype nameStart = record.indexOf("/.");
        std::optional<FileEntry> entry = nameStart < 0 ? std::nullopt : listedEntry(record.first(nameStart), now);
        if (!entry)
            continue;
        entry->isOpenForWriting = written.contains(entry->identity);
        tree.emplace(record.sliced(nameStart + 2).toByteArray(), std::move(*entry));
    }
    // A folder sorts before all that is in it.
    for (auto each = tree.begin(); each != tree.end();)
        each = belongsIn(tree, each->first) ? std::next(each) : tree.erase(each);
    return tree;
}

void findHardLinks(FileTree &tree)
{
    std::map<std::pair<QByteArray, QByteArray>, QByteArray> firstNames;
    for (auto &[path, entry] : tree) {
        if (entry.kind != FileEntry::File || !entry.hasOtherNames)
            continue;
        if (const auto [first, isNew] = firstNames.try_emplace({entry.identity, entry.stamp}, path); !isNew) {
            entry.kind = FileEntry::HardLink;
            entry.linkTarget = first->second;
        }
    }
}

bool isLogName(const QByteArray &path)
{
    const QByteArray name = path.sliced(path.lastIndexOf('/') + 1);
    return name.endsWith(".log") || name == "nohup.out" || name.endsWith(".wandb") || name.contains(".tfevents.");
}

QByteArray parentPath(const QByteArray &path)
{
    return path.first(std::max<qsizetype>(path.lastIndexOf('/'), 0));
}

Result<QByteArrayList> pathsToMove(const FileTree &tree, const QByteArray &target,
                                   const std::function<PathType(const QByteArray &)> &pathTypeOf)
{
    QByteArrayList moved;
    std::map<QByteArray, PathType> keptFolders;
    for (const auto &[path, entry] : tree) {
        const auto parent = keptFolders.find(parentPath(path));
        if (!path.isEmpty() && parent == keptFolders.end())
            continue;
        const PathType pathType = pathTypeOf(path);
        if (const QString obstacle = denialReason(entry, pathType); !obstacle.isEmpty())
            return cannotWrite(target + path, obstacle);
        if (entry.kind == FileEntry::Folder && pathType != PathType::Absent)
            keptFolders.emplace(path, pathType);
        else if (!path.isEmpty() && parent->second == PathType::ReadOnlyFolder)
            return cannotWrite(target + path, Tr::tr("Permission denied"));
        else
            moved.append(path);
    }
    return moved;
}

QString shownPath(const QByteArray &path)
{
    return oneLine(shownFileName(fileNameFrom(path)));
}

tl::unexpected<Error> cannotWrite(const QByteArray &path, const QString &cause)
{
    return failure({Error::Taken, Tr::tr("Cannot write %1: %2. Choose another place.").arg(shownPath(path), cause)});
}

} // namespace gpuperch
