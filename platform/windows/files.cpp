#include "platform/windows/files.h"

#include "base/text.h"

#include <QDir>

#include <io.h>

namespace gpuperch::windows {

std::wstring widePath(const QByteArray &path)
{
    QString text = textFromUtf8(path);
    // parentPath() leaves "C:" of a drive's root, which Windows would take for the working folder on that drive.
    if (text.size() == 2 && text.endsWith(u':'))
        text += u'/';
    const QString whole = QDir::toNativeSeparators(QFileInfo(text).absoluteFilePath());
    return (whole.startsWith(uR"(\\)") ? uR"(\\?\UNC)"_s + whole.sliced(1) : uR"(\\?\)"_s + whole).toStdWString();
}

QByteArray narrowPath(QString path)
{
    if (path.startsWith(uR"(\\?\)") || path.startsWith(uR"(\??\)")) {
        path.remove(0, 4);
        if (path.startsWith(uR"(UNC\)"))
            path.replace(0, 3, u'\\');
    }
    return path.replace(u'\\', u'/').toUtf8();
}

Handle openExisting(const QByteArray &path, DWORD access, DWORD flags, DWORD sharing)
{
    return Handle(CreateFileW(widePath(path).c_str(), access, sharing, nullptr, OPEN_EXISTING,
                              flags | FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

int descriptorFor(Handle &&handle)
{
    if (!handle)
        return -1;
    const int descriptor = _open_osfhandle(reinterpret_cast<intptr_t>(handle.get()), 0);
    if (descriptor >= 0)
        handle.release();
    else
        SetLastError(ERROR_TOO_MANY_OPEN_FILES);
    return descriptor;
}

bool openOn(QFile &file, Handle &&handle, QIODevice::OpenMode mode)
{
    const int descriptor = descriptorFor(std::move(handle));
    return descriptor >= 0 && file.open(descriptor, mode | QIODevice::Unbuffered, QFile::AutoCloseHandle);
}

HANDLE handleOf(const QFileDevice &file)
{
    return reinterpret_cast<HANDLE>(_get_osfhandle(file.handle()));
}

} // namespace gpuperch::windows
