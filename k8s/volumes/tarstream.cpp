#include "k8s/volumes/tarstream.h"

#include <QDir>
#include <QDirIterator>
#include <QFileInfoList>
#include <QSaveFile>
#include <Qt>

#include <archive.h>
#include <archive_entry.h>

namespace gpuperch::k8s {
namespace {

constexpr int pieceBytes = 64 * 1024;
constexpr int executableBits = 0111;
constexpr QDir::Filters anyEntry = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;

using Archive = std::unique_ptr<archive, decltype(&archive_free)>;

QFileInfoList treeOf(const QString &source)
{
    // The source itself is followed if it is a link, since the user named it.
    const QFileInfo root(QFileInfo(source).canonicalFilePath());
    QFileInfoList tree{root};
    for (QDirIterator walk(root.filePath(), anyEntry, QDirIterator::Subdirectories); walk.hasNext();)
        tree.append(walk.nextFileInfo());
    return tree;
}

Error brokenStream(archive *stream)
{
    return {Error::Unreachable, Tr::tr("The transfer broke off. Try again."),
            QString::fromLocal8Bit(archive_error_string(stream))};
}

Result<void> packEntry(archive *stream, const QFileInfo &info, const QString &name, const Advance &advance)
{
    QFile file(info.filePath());
    if (info.isDir() ? !info.isReadable() : !file.open(QIODevice::ReadOnly))
        return badInput(Tr::tr("Cannot read %1. Check its permissions.").arg(info.filePath()));
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_copy_pathname(entry.get(), QFile::encodeName(name).constData());
    archive_entry_set_mode(entry.get(), info.isDir() ? AE_IFDIR | 0755
                                                     : AE_IFREG | (info.permission(QFile::ExeOwner) ? 0755 : 0644));
    archive_entry_set_size(entry.get(), info.isDir() ? 0 : file.size());
    archive_entry_set_mtime(entry.get(), info.lastModified().toSecsSinceEpoch(), 0);
    if (archive_write_header(stream, entry.get()) < ARCHIVE_WARN)
        return failure(brokenStream(stream));
    for (qint64 left = archive_entry_size(entry.get()); left > 0;) {
        const QByteArray piece = file.read(std::min<qint64>(left, pieceBytes));
        if (piece.isEmpty())
            return badInput(Tr::tr("%1 changed while it was being read. Try again.").arg(info.filePath()));
        if (archive_write_data(stream, piece.constData(), static_cast<size_t>(piece.size())) < 0)
            return failure(brokenStream(stream));
        left -= piece.size();
        advance(piece.size());
    }
    return {};
}

bool staysInside(const QString &folder, const QString &name)
{
    QString path = folder;
    for (const QString &part : name.split(u'/', Qt::SkipEmptyParts)) {
        path += u'/' + part;
        if (part == u".." || QFileInfo(path).isSymLink())
            return false;
    }
    return !QDir::isAbsolutePath(name);
}

Result<void> unpackFile(archive *stream, const QString &path, bool isExecutable, const Advance &advance)
{
    QSaveFile file(path);
    if (!QFileInfo(path).dir().mkpath(u"."_s) || !file.open(QIODevice::WriteOnly))
        return cannotWrite(path, file.errorString());
    QByteArray piece(pieceBytes, Qt::Uninitialized);
    while (const la_ssize_t size = archive_read_data(stream, piece.data(), pieceBytes)) {
        if (size < 0)
            return failure(brokenStream(stream));
        if (file.write(piece.constData(), size) != size)
            return cannotWrite(path, file.errorString());
        advance(size);
    }
    if (isExecutable)
        file.setPermissions(file.permissions() | QFile::ExeOwner);
    return file.commit() ? Result<void>() : cannotWrite(path, file.errorString());
}

} // namespace

Result<TransferReport> packTar(const QString &source, const QString &name,
                               const std::function<bool(const QByteArray &)> &write, const Advance &advance)
{
    auto sink = write;
    const auto onWrite = [](archive *, void *data, const void *bytes, size_t size) -> la_ssize_t {
        const auto count = static_cast<la_ssize_t>(size);
        return (*static_cast<decltype(sink) *>(data))(QByteArray(static_cast<const char *>(bytes), count)) ? count : -1;
    };
    const Archive stream(archive_write_new(), archive_free);
    archive_write_set_format_gnutar(stream.get());
    archive_write_set_bytes_per_block(stream.get(), pieceBytes);
    archive_write_set_bytes_in_last_block(stream.get(), 1);
    archive_write_open(stream.get(), &sink, nullptr, onWrite, nullptr);

    TransferReport report;
    const Advance count = [&](qint64 bytes) {
        report.bytes += bytes;
        advance(bytes);
    };
    const QFileInfoList tree = treeOf(source);
    for (const QFileInfo &info : tree) {
        const QString inside = name + info.filePath().sliced(tree.first().filePath().size());
        if (info.isSymLink() || !(info.isFile() || info.isDir())) {
            report.skipped.append(inside);
        } else if (info.isDir() && info.isReadable() && (inside == u"." || !QDir(info.filePath()).isEmpty(anyEntry))) {
            // tar makes it for what is in it. An entry would reset the permissions of a folder that is there already.
            continue;
        } else if (const Result<void> packed = packEntry(stream.get(), info, inside, count); !packed) {
            // Closing it in good order would fill the file up with zeros.
            archive_write_fail(stream.get());
            return failure(packed.error());
        } else if (info.isFile()) {
            ++report.files;
        }
    }
    return archive_write_close(stream.get()) == ARCHIVE_OK ? Result<TransferReport>(report)
                                                           : failure(brokenStream(stream.get()));
}

Result<TransferReport> unpackTar(const QString &folder, const std::function<QByteArray()> &read, const Advance &advance)
{
    std::pair source{read, QByteArray()};
    const auto onRead = [](archive *, void *data, const void **bytes) -> la_ssize_t {
        auto &[next, piece] = *static_cast<decltype(source) *>(data);
        piece = next();
        *bytes = piece.constData();
        return piece.size();
    };
    const Archive stream(archive_read_new(), archive_free);
    archive_read_support_format_tar(stream.get());
    if (archive_read_open(stream.get(), &source, nullptr, onRead, nullptr) != ARCHIVE_OK)
        return failure(brokenStream(stream.get()));

    TransferReport report;
    const Advance count = [&](qint64 bytes) {
        report.bytes += bytes;
        advance(bytes);
    };
    archive_entry *entry = nullptr;
    for (int result = 0; (result = archive_read_next_header(stream.get(), &entry)) != ARCHIVE_EOF;) {
        if (result < ARCHIVE_WARN)
            return failure(brokenStream(stream.get()));
        const QString name = QFile::decodeName(archive_entry_pathname(entry));
        const QString path = QDir::cleanPath(folder + u'/' + name);
        const bool isFolder = archive_entry_filetype(entry) == AE_IFDIR;
        if (!staysInside(folder, name) || archive_entry_hardlink(entry)
            || (!isFolder && archive_entry_filetype(entry) != AE_IFREG)) {
            report.skipped.append(QDir::cleanPath(name));
        } else if (isFolder) {
            if (!QDir().mkpath(path))
                return cannotWrite(path, qt_error_string());
        } else if (const Result<void> written =
                       unpackFile(stream.get(), path, archive_entry_perm(entry) & executableBits, count);
                   !written) {
            return failure(written.error());
        } else {
            ++report.files;
        }
    }
    return report;
}

qint64 sizeOfTree(const QString &source)
{
    qint64 size = 0;
    for (const QFileInfo &info : treeOf(source))
        size += info.isFile() && !info.isSymLink() ? info.size() : 0;
    return size;
}

tl::unexpected<Error> cannotWrite(const QString &path, const QString &cause)
{
    return failure({Error::Taken, Tr::tr("Cannot write %1: %2. Choose another place.").arg(path, cause)});
}

} // namespace gpuperch::k8s
