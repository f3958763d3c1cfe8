#include "models/ssh/remotefilesystem.h"

#include "base/shellwords.h"
#include "base/text.h"

#include <QDateTime>

namespace gpuperch {

namespace {

constexpr auto attributesFormat = "%f %s %u %g %Y";

QByteArray unless(const QByteArray &test, const char *complaint)
{
    return "{ " + test + "; } || { echo '" + complaint + "' >&2; return 1; }\n";
}

FileAttributes attributesIn(const QByteArrayList &words)
{
    return {words.value(1).toULongLong(), std::pair(words.value(2).toUInt(), words.value(3).toUInt()),
            words.value(0).toUInt(nullptr, 16), words.value(4).trimmed().toUInt()};
}

QByteArray octalMode(quint32 mode)
{
    return QByteArray::number(mode & 07777, 8);
}

QByteArray maskedMode(quint32 mode)
{
    return "$(printf %o $((0" + octalMode(mode) + " & ~$(umask))))";
}

QByteArray withoutLineFeed(const QByteArray &line)
{
    return line.left(line.size() - 1);
}

} // namespace

RemoteFileSystem::RemoteFileSystem(RemoteShell &shell, const QByteArray &home)
    : m_shell(shell), m_home(home.isEmpty() ? "." : home)
{
}

Result<QByteArray> RemoteFileSystem::realPath(const QByteArray &path)
{
    // BusyBox's readlink fails without a word. A last part that is not there yet is allowed, as in OpenSSH.
    const QByteArray full = whole(path);
    const qsizetype slash = full.lastIndexOf('/');
    return m_shell
        .ask("readlink -f " + word(path) + " && return\ncd -P " + shellWord(full.first(slash + 1))
             + " 2>/dev/null || { echo 'No such file or directory' >&2; return 1; }\nprintf '%s/%s\\n' \"${PWD%/}\" "
             + shellWord(full.sliced(slash + 1)))
        .map(withoutLineFeed);
}

Result<FileAttributes> RemoteFileSystem::stat(const QByteArray &path, bool followsLink)
{
    return m_shell.ask(QByteArray(followsLink ? "stat -L -c '" : "stat -c '") + attributesFormat + "' " + word(path))
        .map([](const QByteArray &line) { return attributesIn(line.split(' ')); });
}

Result<void> RemoteFileSystem::change(const QByteArray &path, const FileAttributes &attributes)
{
    QByteArrayList commands{"stat -L " + word(path) + " >/dev/null"};
    if (attributes.size)
        commands.append("dd if=/dev/null bs=1 status=none seek=" + QByteArray::number(*attributes.size)
                        + " of=" + word(path));
    if (attributes.owner)
        commands.append("chown " + QByteArray::number(attributes.owner->first) + ':'
                        + QByteArray::number(attributes.owner->second) + ' ' + word(path));
    if (attributes.mode)
        commands.append("chmod " + octalMode(*attributes.mode) + ' ' + word(path));
    if (attributes.modifiedAt)
        commands.append(
            "TZ=UTC0 touch -c -t "
            + QDateTime::fromSecsSinceEpoch(*attributes.modifiedAt, Qt::UTC).toString(u"yyyyMMddHHmm.ss").toLatin1()
            + ' ' + word(path));
    return run(commands.join(" && "));
}

Result<QList<NamedFile>> RemoteFileSystem::list(const QByteArray &folder)
{
    // No name has a slash, so two of them end a record.
    const QByteArray script = "ls " + word(folder + "/.") + " >/dev/null && cd " + word(folder)
                              + " || return\nfind . -mindepth 1 -maxdepth 1 -exec stat -c '" + attributesFormat
                              + " %n//' {} + 2>/dev/null || :";
    return m_shell.ask(script).map([](const QByteArray &listing) {
        QList<NamedFile> files;
        for (qsizetype start = 0, end = 0; (end = listing.indexOf("//\n", start)) >= 0; start = end + 3) {
            const QByteArray record = listing.sliced(start, end - start);
            files.append({record.sliced(record.lastIndexOf('/') + 1), attributesIn(record.split(' '))});
        }
        return files;
    });
}

Result<void> RemoteFileSystem::open(const QByteArray &path, const Opening &opening)
{
    const QByteArray file = word(path);
    QByteArray script = unless("[ ! -d " + file + " ]", "Is a directory");
    if (opening.mustBeNew)
        script += unless("[ ! -e " + file + " ] && [ ! -L " + file + " ]", "File exists");
    if (!opening.creates)
        script += "stat -L " + file + " >/dev/null || return\n";
    if (!opening.writes && !opening.creates)
        return run(script + unless("[ -r " + file + " ]", "Permission denied"));
    // The owner must be able to write, since each write opens the file anew.
    return run(script + "mode=; [ -e " + file + " ] || mode=" + maskedMode(opening.mode.value_or(0666) | 0200)
               + "\n(umask 77; dd if=/dev/null status=none " + (opening.truncates ? "" : "conv=notrunc ") + "of=" + file
               + ") || return\n[ -z \"$mode\" ] || chmod \"$mode\" " + file + " 2>/dev/null || :");
}

Result<QByteArray> RemoteFileSystem::read(const QByteArray &path, qint64 offset, qint64 count)
{
    return m_shell.ask(readingScript(whole(path), offset, count));
}

Result<void> RemoteFileSystem::write(const QByteArray &path, std::optional<qint64> offset, const QByteArray &bytes)
{
    if (!offset)
        return m_shell.feed("cat >>" + word(path), bytes);
    // With no count, dd only moves to the place, and cat then writes there through the same descriptor.
    return m_shell.feed("{ dd bs=1 count=0 conv=notrunc status=none seek=" + QByteArray::number(*offset)
                            + " && cat; } 1<>" + word(path),
                        bytes);
}

Result<void> RemoteFileSystem::removeFile(const QByteArray &path)
{
    return run("stat " + word(path) + " >/dev/null && rm -f " + word(path));
}

Result<void> RemoteFileSystem::makeFolder(const QByteArray &path, std::optional<quint32> mode)
{
    return run("mkdir -m " + maskedMode(mode.value_or(0777)) + ' ' + word(path));
}

Result<void> RemoteFileSystem::removeFolder(const QByteArray &path)
{
    return run("rmdir " + word(path));
}

Result<void> RemoteFileSystem::rename(const QByteArray &from, const QByteArray &to, bool replaces)
{
    // mv would put it into a folder that is there.
    const QByteArray guard =
        replaces ? "[ ! -d " + word(to) + " ]" : "[ ! -e " + word(to) + " ] && [ ! -L " + word(to) + " ]";
    return run(unless(guard, "File exists") + "mv -f " + word(from) + ' ' + word(to));
}

Result<QByteArray> RemoteFileSystem::readLink(const QByteArray &path)
{
    return m_shell.ask("stat " + word(path) + " >/dev/null && readlink " + word(path)).map(withoutLineFeed);
}

Result<void> RemoteFileSystem::makeLink(const QByteArray &target, const QByteArray &path)
{
    return run(unless("[ ! -d " + word(path) + " ]", "File exists") + "ln -s -- " + shellWord(target) + ' '
               + word(path));
}

QByteArray RemoteFileSystem::whole(const QByteArray &path) const
{
    return path.startsWith('/') ? path : m_home + '/' + path;
}

QByteArray RemoteFileSystem::word(const QByteArray &path) const
{
    return shellWord(whole(path));
}

Result<void> RemoteFileSystem::run(const QByteArray &script)
{
    return m_shell.ask(script).map([](const QByteArray &) {});
}

} // namespace gpuperch
