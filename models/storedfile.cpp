#include "models/storedfile.h"

#include <QDir>
#include <QJsonDocument>
#include <QSaveFile>

#include <unistd.h>

namespace gpuperch {

namespace {

constexpr qint64 maxStoredBytes = 8 * 1024 * 1024;

tl::unexpected<Error> writeFailure(const QString &path, const QString &reason)
{
    return failure({Error::Refused,
                    Tr::tr("Cannot write %1. Check the folder's permissions and the free space.").arg(path), reason});
}

} // namespace

StoredFile readStoredFile(const QString &path, int version, QLatin1StringView versionKey)
{
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return {};
    const QJsonObject object = QJsonDocument::fromJson(file.read(maxStoredBytes)).object();
    const int found = object[versionKey].toInt();
    if (found == version)
        return {StoredFile::Current, object};
    return {found > version ? StoredFile::Later : StoredFile::Damaged};
}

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
    // A network file system reports a full quota only at fsync(), which some others do not have.
    if (!file.flush() || (fsync(file.handle()) != 0 && errno != EINVAL && errno != ENOTSUP))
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
    constexpr QFile::Permissions ownerOnly = QFile::ReadOwner | QFile::WriteOwner;
    if (const QString folder = QFileInfo(path).path(); !QFileInfo::exists(folder) && QDir().mkpath(folder))
        QFile::setPermissions(folder, ownerOnly | QFile::ExeOwner);
    QSaveFile file(path);
    return openReplacement(file).and_then([&] {
        if (file.setPermissions(ownerOnly))
            writeWhole(file, bytes);
        return commitWhole(file);
    });
}

Result<void> writeStoredFile(const QString &path, const QJsonObject &object)
{
    return writePrivateFile(path, QJsonDocument(object).toJson());
}

Result<QString> setAside(const QString &path)
{
    QString aside = path + ".damaged"_L1;
    for (int number = 2; QFileInfo::exists(aside); ++number)
        aside = path + ".damaged-"_L1 + QString::number(number);
    if (QFile file(path); !file.rename(aside))
        return failure({Error::Refused,
                        Tr::tr("%1 is damaged, and cannot be set aside. Check the folder's permissions.").arg(path),
                        file.errorString()});
    return Tr::tr("A damaged file was set aside as %1.").arg(aside);
}

} // namespace gpuperch
