#include "platform/localfiles.h"
#include "platform/portable/nativefiles.h"

#include <QThread>

namespace gpuperch {
namespace {

/// A file that has gone since its folder was read is no error.
std::optional<FileEntry> entryIfPresent(const QByteArray &path, native::Links links, std::error_code &error)
{
    std::optional<FileEntry> entry = native::entryAt(path, links);
    if (const std::error_code cause = lastSystemError(); !entry && cause != std::errc::no_such_file_or_directory)
        error = cause;
    return entry;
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
        const native::Links links = path.isEmpty() ? native::Links::Followed : native::Links::NotFollowed;
        std::error_code error;
        if (const std::optional<FileEntry> entry = entryIfPresent(whole, links, error)) {
            survey.tree.emplace(path, *entry);
            const bool isFolder = entry->kind == FileEntry::Folder;
            for (const QByteArray &name : isFolder ? native::namesIn(whole, error) : QByteArrayList()) {
                if (!name.startsWith(stagePrefix))
                    pending.append(path + '/' + name);
            }
        }
        if (error)
            survey.complaint = Tr::tr("Cannot read %1: %2.").arg(shownPath(whole), qt_error_string(error.value()));
    }
    if (survey.tree.empty())
        return badInput(Tr::tr("There is no %1 on this computer. Check the path.").arg(shownPath(source)));
    const QSet<QByteArray> written = native::filesOpenForWriting();
    for (auto &[path, entry] : survey.tree)
        entry.isOpenForWriting = written.contains(entry.identity);
    return survey;
}

Result<FileTree> listLocalFolder(const QByteArray &folder)
{
    FileTree entries;
    std::error_code error;
    for (const QByteArray &name : native::namesIn(folder, error)) {
        if (std::optional<FileEntry> entry = entryIfPresent(folder + '/' + name, native::Links::NotFollowed, error))
            entries.emplace(name, std::move(*entry));
    }
    if (error)
        return failure(
            {Error::Refused,
             Tr::tr("Cannot read the folder %1: %2.").arg(shownPath(folder), QString::fromStdString(error.message()))});
    return entries;
}

} // namespace gpuperch
