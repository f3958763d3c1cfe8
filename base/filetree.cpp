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

    FileTree listed;
    while (start >= 0) {
        const qsizetype next = listing.indexOf(parting, start + parting.size());
        const QByteArray record =
            listing.mid(start + parting.size(), (next < 0 ? listing.size() - 1 : next) - start - parting.size());
        start = next;
        const qsizetype nameStart = record.indexOf("/.");
        const QByteArrayList fields = record.left(nameStart).split(' ');
        if (nameStart < 0 || fields.size() < 6)
            continue;
        FileEntry entry = FileEntry::withMode(fields[0].toUInt(nullptr, 16));
        entry.size = std::clamp<qint64>(fields[1].toLongLong(), 0, qint64{1} << 50);
        entry.modifiedAt = fields[2].toLongLong();
        entry.age = now - fields[3].toUInt();
        entry.hasOtherNames = fields[4].toInt() > 1;
        entry.identity = fields[5];
        entry.isOpenForWriting = written.contains(entry.identity);
        entry.stamp = QByteArrayList(fields.sliced(1, 3) + fields.sliced(6)).join(' ');
        listed.emplace(record.sliced(nameStart + 2), entry);
    }
    FileTree tree;
    for (const auto &[path, entry] : listed) {
        if (belongsIn(tree, path))
            tree.emplace_hint(tree.end(), path, entry);
    }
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
