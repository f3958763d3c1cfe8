#include "platform/macos/processtable.h"
#include "platform/portable/nativefiles.h"
#include "platform/posix/variants.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace gpuperch {

timespec posix::modifiedTime(const FileStatus &status)
{
    return status.st_mtimespec;
}

timespec posix::changedTime(const FileStatus &status)
{
    return status.st_ctimespec;
}

// fsync() leaves the data in the drive's own cache, but it is all that some file systems have.
bool posix::syncFile(int descriptor)
{
    if (fcntl(descriptor, F_FULLFSYNC) == 0)
        return true;
    return (errno == ENOTSUP || errno == ENOTTY || errno == EINVAL) && fsync(descriptor) == 0;
}

std::optional<bool> native::flushFileSystem(int)
{
    return std::nullopt;
}

QSet<QByteArray> native::filesOpenForWriting()
{
    QSet<QByteArray> identities;
    for (const pid_t process : macos::ownProcesses()) {
        for (const int descriptor : macos::descriptorsOf(process, PROX_FDTYPE_VNODE)) {
            const auto file = macos::describeDescriptor<vnode_fdinfo>(process, descriptor, PROC_PIDFDVNODEINFO);
            if (file && (file->pfi.fi_openflags & FWRITE)) {
                const vinfo_stat &status = file->pvi.vi_stat;
                identities.insert(posix::identityOf(static_cast<dev_t>(status.vst_dev), status.vst_ino));
            }
        }
    }
    return identities;
}

} // namespace gpuperch
