#include "models/code/codepatch.h"

#include "base/shellwords.h"
#include "base/text.h"
#include "models/rules/input/runfolder.h"

#include <QMap>

namespace gpuperch {

namespace {

// Where printf is a program of its own, a longer argument would be refused.
constexpr qsizetype bytesForOnePrintf = 24 * 1024;
constexpr qsizetype pathsForOneCall = 100;

bool isPlainText(char byte)
{
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t';
}

QByteArray printfFormatOf(QByteArrayView bytes)
{
    QByteArray format("'");
    for (const char byte : bytes) {
        if (byte == '%' || byte == '\\')
            format.append(2, byte);
        else if (isPlainText(byte) && byte != '\'' && (byte != '-' || format.size() > 1))
            format.append(byte);
        else
            format += '\\' + QByteArray::number(static_cast<uchar>(byte), 8).rightJustified(3, '0');
    }
    return format + '\'';
}

QByteArray asciiWord(const QByteArray &bytes)
{
    QByteArray word;
    for (const auto *start = bytes.begin(); start != bytes.end();) {
        const bool isPlain = isPlainText(*start);
        const auto *end =
            std::find_if(start, bytes.end(), [isPlain](char byte) { return isPlainText(byte) != isPlain; });
        const QByteArray part(start, end - start);
        word += isPlain ? shellWord(part) : "\"$(printf " + printfFormatOf(part) + ")\"";
        start = end;
    }
    return word;
}

QByteArray writingLines(const QByteArray &path, QByteArrayView content)
{
    QByteArray lines;
    for (qsizetype start = 0; start < content.size(); start += bytesForOnePrintf)
        lines += "printf " + printfFormatOf(content.sliced(start, std::min(bytesForOnePrintf, content.size() - start)))
                 + " >>" + asciiWord("./" + path) + '\n';
    return lines;
}

} // namespace

QByteArrayList changedPaths(const CodeManifest &manifest, const CodeManifest &base)
{
    QByteArrayList paths;
    for (const auto &[path, entry] : manifest) {
        if (const auto old = base.find(path); old == base.end() || old->second != entry)
            paths.append(path);
    }
    return paths;
}

QByteArrayList stalePaths(const CodeManifest &manifest, const CodeManifest &base)
{
    QByteArrayList paths = changedPaths(base, manifest);
    paths.removeIf([&](const QByteArray &path) {
        const auto now = manifest.find(path);
        return now != manifest.end() && now->second.kind == CodeEntry::Folder
               && base.at(path).kind == CodeEntry::Folder;
    });
    // What is in a folder goes first. Afterwards, its path may lead through a link.
    std::ranges::reverse(paths);
    return paths;
}

Result<std::optional<QString>> patchFor(const Snapshot &snapshot, const CodeManifest &base, qsizetype maxBytes)
{
    const CodeManifest &manifest = snapshot.manifest;
    QByteArrayList changed = changedPaths(manifest, base);
    QByteArrayList folders;
    qint64 bytes = 0;
    for (const QByteArray &path : std::as_const(changed)) {
        bytes += manifest.at(path).size;
        if (manifest.at(path).kind == CodeEntry::Folder)
            folders.append(path);
    }
    if (bytes > maxBytes)
        return std::nullopt;

    // Until its permissions are set, nobody else may open a file.
    QByteArray script = "umask 077\n" + linesFor("rm -rf", stalePaths(manifest, base)) + linesFor("mkdir -p", folders);
    for (const QByteArray &path : std::as_const(changed)) {
        const CodeEntry &entry = manifest.at(path);
        if (entry.kind == CodeEntry::Link)
            script += "ln -s -- " + asciiWord(entry.content) + ' ' + asciiWord("./" + path) + '\n';
        if (entry.kind != CodeEntry::File)
            continue;
        script += entry.size == 0 ? ": >" + asciiWord("./" + path) + '\n' : QByteArray();
        const Result<void> read = snapshot.read(path, [&](const QByteArray &chunk) {
            script += writingLines(path, chunk);
            return Result<void>();
        });
        if (!read)
            return failure(read.error());
    }
    script += chmodLines(manifest, changed)
              + writingLines(runFilesFolder + QByteArray("/files"), manifestText(manifest, base));
    return script.size() > maxBytes ? std::nullopt : std::optional(QString::fromLatin1(script));
}

QByteArray linesFor(const QByteArray &command, const QByteArrayList &paths)
{
    QByteArray lines;
    for (qsizetype start = 0; start < paths.size(); start += pathsForOneCall) {
        lines += command;
        for (const QByteArray &path : paths.mid(start, pathsForOneCall))
            lines += ' ' + asciiWord("./" + path);
        lines += '\n';
    }
    return lines;
}

QByteArray chmodLines(const CodeManifest &manifest, const QByteArrayList &paths)
{
    QMap<int, QByteArrayList> byPermissions;
    for (const QByteArray &path : paths) {
        if (const CodeEntry &entry = manifest.at(path); entry.kind != CodeEntry::Link)
            byPermissions[entry.permissions].append(path);
    }
    QByteArray lines;
    for (const auto [permissions, alike] : byPermissions.asKeyValueRange())
        lines += linesFor("chmod " + QByteArray::number(permissions, 8), alike);
    return lines;
}

} // namespace gpuperch
