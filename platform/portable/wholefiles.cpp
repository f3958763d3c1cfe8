#include "platform/wholefiles.h"

#include "platform/portable/nativefiles.h"

#include <QDir>
#include <QSaveFile>

namespace gpuperch {

namespace {

tl::unexpected<Error> writeFailure(const QString &path, const QString &reason)
{
    return failure({Error::Refused,
                    Tr::tr("Cannot write %1. Check the folder's permissions and the free space.").arg(path), reason});
}

} // namespace

void writeWhole(QSaveFile &file, QByteArrayView bytes)
{
    // The write after a short one gives the reason.
    while (!bytes.isEmpty() && file.error() == QFileDevice::NoError) {
        const qint64 written = file.write(bytes.data(), bytes.size());
        if (written <= 0)
            return;
        bytes = bytes.sliced(written);
    }
}

Result<void> commitWhole(QSaveFile &file)
{
    if (file.error() != QFileDevice::NoError)
        return writeFailure(file.fileName(), file.errorString());
    // A network file system reports a full quota only when it is flushed to the disk.
    if (!file.flush() || !native::flushToDisk(file))
        return writeFailure(file.fileName(), qt_error_string());
    return file.commit() ? Result<void>() : writeFailure(file.fileName(), file.errorString());
}

Result<void> openReplacement(QSaveFile &file)
{
    if (const QFileInfo target(file.fileName()); target.exists() && !target.isFile())
        return writeFailure(file.fileName(), Tr::tr("It is not an ordinary file"));
    return file.open(QIODevice::WriteOnly) ? Result<void>() : writeFailure(file.fileName(), file.errorString());
}

Result<void> replaceFile(const QString &path, const QByteArray &bytes)
{
    QSaveFile file(path);
    return openReplacement(file).and_then([&] {
        writeWhole(file, bytes);
        return commitWhole(file);
    });
}

Result<void> writePrivateFile(const QString &path, const QByteArray &bytes)
{
    if (const QString folder = QFileInfo(path).path(); !QFileInfo::exists(folder) && QDir().mkpath(folder))
        native::restrictToOwner(folder);
    QSaveFile file(path);
    return openReplacement(file).and_then([&]() -> Result<void> {
        if (const std::optional<QString> reason = native::restrictToOwner(file))
            return writeFailure(path, *reason);
        writeWhole(file, bytes);
        return commitWhole(file);
    });
}

} // namespace gpuperch
