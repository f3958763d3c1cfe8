#include "models/code/codestore.h"

#include "base/filenames.h"
#include "base/text.h"
#include "models/code/codepatch.h"
#include "platform/localfiles.h"

#include <QFile>
#include <QUuid>

#include <filesystem>

namespace gpuperch {

namespace {

constexpr int storedFolderPermissions = 0755;

// The job may run as another user than the helper. What keeps others out is that they cannot list the store.
int storedPermissionsOf(const CodeEntry &entry)
{
    return entry.kind == CodeEntry::Folder ? storedFolderPermissions : entry.permissions | 0444;
}

qint64 bytesLacking(const CodeManifest &wanted, const CodeManifest &base)
{
    qint64 bytes = 0;
    for (const QByteArray &path : changedPaths(wanted, base))
        bytes += 1 + wanted.at(path).size;
    return bytes + (wanted == base ? 0 : 1);
}

Result<void> stageFile(const QByteArray &path, int permissions,
                       const std::function<Result<void>(const RemoteShell::Sink &)> &produce)
{
    QFile file;
    if (!createLocal(file, path, permissions))
        return cannotWrite(path, qt_error_string());
    return produce([&](const QByteArray &chunk) -> Result<void> {
        return file.write(chunk) == chunk.size() ? Result<void>() : cannotWrite(path, file.errorString());
    });
}

Result<void> stageEntry(const Snapshot &snapshot, const QByteArray &path, const QByteArray &tree)
{
    namespace fs = std::filesystem;
    const CodeEntry &entry = snapshot.manifest.at(path);
    const QByteArray target = tree + '/' + path;
    std::error_code error;
    for (qsizetype end = tree.size(); !error && end >= 0;
         end = QByteArray(target + (entry.kind == CodeEntry::Folder ? "/" : "")).indexOf('/', end + 1)) {
        if (const fs::path folder = target.first(end).toStdString(); fs::create_directory(folder, error))
            fs::permissions(folder, fs::perms{storedFolderPermissions}, error);
    }
    if (!error && entry.kind == CodeEntry::Link)
        fs::create_symlink(entry.content.toStdString(), target.toStdString(), error);
    if (error)
        return cannotWrite(target, QString::fromStdString(error.message()));
    if (entry.kind != CodeEntry::File)
        return {};
    return stageFile(target, storedPermissionsOf(entry),
                     [&](const RemoteShell::Sink &sink) { return snapshot.read(path, sink); });
}

} // namespace

CodeStore::CodeStore(const QString &storeFolder)
    : m_folder(bytesOfFileName(storeFolder) + "/code"),
      m_part(m_folder + "/.part-" + QUuid::createUuid().toByteArray(QUuid::Id128))
{
}

Result<CodeManifest> CodeStore::findNearest(RemoteShell &shell, const CodeManifest &wanted, const QString &hint) const
{
    // Each folder is as open as the one that holds it, as in scripts/folders.sh.
    QByteArrayList folders{m_folder};
    while (folders.size() < 4)
        folders.prepend(parentPath(folders.first()));
    QByteArray script;
    for (const QByteArray &folder : std::as_const(folders))
        script += "[ -d " + shellWord(folder) + " ] || { mkdir -p " + shellWord(folder)
                  + " || return; chmod \"$(stat -c %a " + shellWord(parentPath(folder) + "/.") + ")\" "
                  + shellWord(folder) + "; }\n";
    script +=
        "cd " + shellWord(m_folder)
        + " || return\nchmod go-r . 2>/dev/null\n"
          "find . -maxdepth 1 -name '.part-*' -mtime +1 -exec rm -rf {} + 2>/dev/null\nls -t 2>/dev/null | head -n 4";
    return shell.ask(script).and_then([&](const QByteArray &newest) {
        QByteArrayList hashes = QByteArrayList{hashOf(wanted).toLatin1(), hint.toLatin1()} + newest.split('\n');
        hashes.removeIf(
            [](const QByteArray &hash) { return hash.size() != 16 || QByteArray::fromHex(hash).toHex() != hash; });
        QMap<QByteArray, QByteArray> texts;
        QList<RemoteShell::Script> scripts;
        for (const QByteArray &hash : QSet(hashes.begin(), hashes.end()))
            scripts.append(
                {readingScript(m_folder + '/' + hash + "/files", 0, 64 << 20), [&texts, hash](const QByteArray &bytes) {
                     texts[hash] += bytes;
                     return Result<void>();
                 }});
        return shell.runEach(scripts).map([&](const QList<Result<void>> &) {
            CodeManifest nearest;
            for (const auto [hash, text] : texts.asKeyValueRange()) {
                const CodeManifest version = manifestFrom(text);
                if (hashOf(version).toLatin1() == hash && bytesLacking(wanted, version) < bytesLacking(wanted, nearest))
                    nearest = version;
            }
            return nearest;
        });
    });
}

Result<void> CodeStore::begin(RemoteShell &shell, const CodeManifest &wanted, const CodeManifest &base) const
{
    QByteArray script =
        "umask 022\nmkdir -p " + shellWord(m_part + "/new") + "\ncd " + shellWord(m_part + "/new") + '\n';
    if (base.empty()) {
        script += "mkdir tree\n";
    } else {
        // Not every file system has hard links, and Linux refuses one to another user's file.
        const QByteArray old = shellWord(m_folder + '/' + hashOf(base).toLatin1() + "/tree");
        script += "cp -al " + old + " tree 2>/dev/null || { rm -rf tree; umask 0; cp -RP " + old + " tree; }\ncd tree\n"
                  + linesFor("rm -rf", stalePaths(wanted, base));
    }
    return shell.feed("sh -e", script);
}

QString CodeStore::uploadFolder() const
{
    return fileNameFrom(m_part + "/new/");
}

Result<void> CodeStore::finish(RemoteShell &shell, const QString &hash) const
{
    // The second rename fails if another client was quicker with the same code.
    const QByteArray name = hash.toLatin1();
    return shell
        .ask("cd " + shellWord(m_part) + " && mv new " + name + " || return\nmv " + name
             + " ../ 2>/dev/null\ncd .. && rm -rf " + shellWord(m_part) + " && cat " + name + "/files >/dev/null")
        .map([](const QByteArray &) {});
}

Result<void> stageChanges(const Snapshot &snapshot, const CodeManifest &base, const QString &folder)
{
    const QByteArray root = bytesOfFileName(folder);
    for (const QByteArray &path : changedPaths(snapshot.manifest, base)) {
        if (const Result<void> staged = stageEntry(snapshot, path, root + "/tree"); !staged)
            return staged;
    }
    QByteArrayList unlikeStored;
    for (const auto &[path, entry] : snapshot.manifest) {
        if (entry.permissions != storedPermissionsOf(entry))
            unlikeStored.append(path);
    }
    const auto stageText = [&root](const char *name, const QByteArray &text) {
        return stageFile(root + name, 0644, [&text](const RemoteShell::Sink &sink) { return sink(text); });
    };
    return stageText("/modes", chmodLines(snapshot.manifest, unlikeStored)).and_then([&] {
        return stageText("/files", manifestText(snapshot.manifest));
    });
}

} // namespace gpuperch
