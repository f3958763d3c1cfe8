#include "platform/portable/nativefiles.h"
#include "platform/posix/variants.h"

#include <unistd.h>

namespace gpuperch {

timespec posix::modifiedTime(const FileStatus &status)
{
    return status.st_mtim;
}

timespec posix::changedTime(const FileStatus &status)
{
    return status.st_ctim;
}

bool posix::syncFile(int descriptor)
{
    return fsync(descriptor) == 0;
}

std::optional<bool> native::flushFileSystem(int descriptor)
{
    return syncfs(descriptor) == 0;
}

// Where there is no /proc, a writer shows only by the changes that it makes.
QSet<QByteArray> native::filesOpenForWriting()
{
    QSet<QByteArray> identities;
    std::error_code ignored;
    for (const QByteArray &process : namesIn("/proc", ignored)) {
        const QByteArray folder = "/proc/" + process + "/fd/";
        for (const QByteArray &descriptor : process.toInt() > 0 ? namesIn(folder, ignored) : QByteArrayList()) {
            const QByteArray link = folder + descriptor;
            if (posix::FileStatus status{}; lstat(link.constData(), &status) == 0 && (status.st_mode & S_IWUSR)
                                            && stat(link.constData(), &status) == 0)
                identities.insert(posix::identityOf(status.st_dev, status.st_ino));
        }
    }
    return identities;
}

} // namespace gpuperch
