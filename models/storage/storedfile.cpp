#include "models/storage/storedfile.h"

#include "base/logging.h"
#include "platform/wholefiles.h"

#include <QDir>

namespace gpuperch {

namespace {

constexpr qint64 maxStoredBytes = 8 * 1024 * 1024;

} // namespace

StoredFile readStoredFile(const QString &path, const JsonFormat &format)
{
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return {};
    const Json stored = parseJson(file.read(maxStoredBytes));
    if (std::optional<Json> object = migrated(stored, format))
        return {StoredFile::Current, std::move(*object)};
    const bool isLater = asInt(memberOf(stored, format.versionKey)) > format.version();
    qCWarning(lcStorage) << path << (isLater ? "is from a later version." : "is damaged.");
    return {isLater ? StoredFile::Later : StoredFile::Damaged};
}

Result<void> writeStoredFile(const QString &path, const JsonFormat &format, const Json &object)
{
    return writePrivateFile(path, jsonBytes(withVersion(object, format), JsonLayout::Indented));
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
