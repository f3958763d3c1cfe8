#include "platform/localfiles.h"

#include "platform/posix/variants.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

namespace gpuperch {
namespace {

bool isRegularFile(int descriptor)
{
    posix::FileStatus status{};
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

} // namespace

std::error_code lastSystemError()
{
    return {errno, std::generic_category()};
}

bool createLocal(QFile &file, const QByteArray &path, int permissions)
{
    const int descriptor = open(path.constData(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return descriptor >= 0
           && file.open(descriptor, QIODevice::WriteOnly | QIODevice::Unbuffered, QFile::AutoCloseHandle)
           && fchmod(descriptor, static_cast<mode_t>(permissions)) == 0;
}

bool openLocal(QFile &file, const QByteArray &path)
{
    // A pipe that has taken the file's place would otherwise block.
    const int descriptor = open(path.constData(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return descriptor >= 0 && file.open(descriptor, QIODevice::ReadOnly | QIODevice::Unbuffered, QFile::AutoCloseHandle)
           && isRegularFile(descriptor);
}

PathType localPathType(const QByteArray &path)
{
    posix::FileStatus status{};
    if (lstat(path.constData(), &status) != 0)
        return PathType::Absent;
    if (S_ISDIR(status.st_mode))
        return access(path.constData(), W_OK | X_OK) == 0 ? PathType::Folder : PathType::ReadOnlyFolder;
    return S_ISREG(status.st_mode) ? PathType::File : S_ISLNK(status.st_mode) ? PathType::Link : PathType::Special;
}

QByteArray realLocalPath(const QByteArray &path)
{
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path whole = fs::absolute(path.constData(), error);
    const fs::path real = fs::weakly_canonical(whole, error);
    const QByteArray bytes = (error ? whole : real).c_str();
    return bytes.size() > 1 && bytes.endsWith('/') ? bytes.chopped(1) : bytes;
}

} // namespace gpuperch
