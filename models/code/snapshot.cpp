#include "models/code/snapshot.h"

#include "base/filenames.h"
#include "base/task.h"
#include "base/text.h"
#include "models/storage/userdata.h"
#include "platform/localfiles.h"
#include "platform/wholefiles.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFile>
#include <QRegularExpression>

namespace gpuperch {

namespace {

constexpr qint64 readingBytes = 1024 * 1024;
// A file system may keep times so coarsely that a change just after our reading would leave them as they are.
constexpr qint64 settledSeconds = 3;

using ChunkSink = std::function<Result<void>(const QByteArray &)>;

// No further than the size that the survey saw, so that a log which only grows stays the same file.
Result<QByteArray> readAndDigest(const QByteArray &path, qint64 size, const ChunkSink &sink)
{
    QFile file;
    if (!openLocal(file, path))
        return failure(
            {Error::Refused,
             Tr::tr("Cannot read %1. Check its permissions, or name it in .gpuperchignore.").arg(shownPath(path))});
    QCryptographicHash digest(QCryptographicHash::Blake2b_160);
    for (qint64 left = size; left > 0;) {
        const QByteArray chunk = file.read(std::min(left, readingBytes));
        if (chunk.isEmpty())
            return failure(
                {Error::Refused, Tr::tr("%1 changed while it was being read. Try again.").arg(shownPath(path))});
        if (const Result<void> taken = checkForInterruption().and_then([&] { return sink(chunk); }); !taken)
            return failure(taken.error());
        digest.addData(chunk);
        left -= chunk.size();
    }
    return digest.result().toHex();
}

Result<CodeManifest> manifestOf(const FolderSurvey &survey)
{
    const QString cachePath = userCacheFolder() + "/code/digests-1-"_L1 + QString::fromLatin1(digestOf(survey.root));
    QFile cache(cachePath);
    const QByteArray before = cache.open(QIODevice::ReadOnly) ? cache.readAll() : QByteArray();
    QHash<QByteArray, QByteArray> known;
    for (const QByteArray &line : before.split('\n'))
        known.insert(line.mid(line.indexOf(' ') + 1), line.left(line.indexOf(' ')));

    CodeManifest manifest;
    QByteArray after;
    for (const auto &[path, file] : survey.entries) {
        CodeEntry &entry = manifest[path];
        if (file.kind != FileEntry::File) {
            entry = file.kind == FileEntry::Link ? CodeEntry{CodeEntry::Link, 0777, 0, file.linkTarget}
                                                 : CodeEntry{CodeEntry::Folder, (file.permissions & 0777) | 0700};
            continue;
        }
        const QByteArray state = file.identity + ' ' + file.stamp;
        const Result<QByteArray> digest =
            known.contains(state)
                ? known.value(state)
                : readAndDigest(survey.root + '/' + path, file.size, [](const QByteArray &) { return Result<void>(); });
        if (!digest)
            return failure(digest.error());
        entry = {CodeEntry::File, file.permissions & 0777, file.size, *digest};
        if (file.age >= settledSeconds)
            after += *digest + ' ' + state + '\n';
    }
    // Without it, the next snapshot only takes longer.
    if (after != before)
        std::ignore = writePrivateFile(cachePath, after);
    return manifest;
}

/// Adds to `inputs` the requirements file and the parts of the code that it names. Returns false if it installs any in
/// place.
bool collectRequirements(const Snapshot &snapshot, const QByteArray &path, CodeManifest &inputs)
{
    static const QRegularExpression separator(uR"([\s=\[]+|file:|(?<=^-[cefr]))"_s);
    QByteArray text;
    const auto keep = [&text](const QByteArray &chunk) {
        text += chunk;
        return Result<void>();
    };
    if (!inputs.insert(*snapshot.manifest.find(path)).second || !snapshot.read(path, keep))
        return true;
    for (const QByteArray &line : text.split('\n')) {
        const QStringList words = fileNameFrom(line).section(u'#', 0, 0).trimmed().split(separator, Qt::SkipEmptyParts);
        if (words.value(0) == u"-e" || words.value(0) == u"--editable")
            return false;
        const bool isNested =
            QStringList{u"-r"_s, u"-c"_s, u"--requirement"_s, u"--constraint"_s}.contains(words.value(0));
        for (const QString &word : words) {
            // A bare name is a package's, even if a folder has it too.
            if (!words.first().startsWith(u'-') && !word.contains(u'/') && !word.contains(u'.'))
                continue;
            const QByteArray named =
                bytesOfFileName(QDir::cleanPath(isNested ? fileNameFrom(path) + "/../"_L1 + word : word));
            if (isNested && snapshot.manifest.contains(named) && !collectRequirements(snapshot, named, inputs))
                return false;
            std::ranges::copy_if(snapshot.manifest, std::inserter(inputs, inputs.end()), [&named](const auto &entry) {
                return named == "." || entry.first == named || entry.first.startsWith(named + '/');
            });
        }
    }
    return true;
}

Result<QString> requirementsHashOf(const Snapshot &snapshot)
{
    if (snapshot.code.requirements.isEmpty())
        return QString();
    const QByteArray path = bytesOfFileName(QDir::cleanPath(snapshot.code.requirements));
    const auto entry = snapshot.manifest.find(path);
    if (entry == snapshot.manifest.end() || entry->second.kind == CodeEntry::Folder)
        return failure({.kind = Error::BadInput,
                        .message = Tr::tr("%1 is not among the files that are sent. Give its path within %2.")
                                       .arg(snapshot.code.requirements, shownPath(snapshot.survey.root)),
                        .field = Field::Requirements});
    if (entry->second.kind == CodeEntry::Link)
        return snapshot.code.hash;
    CodeManifest inputs;
    return collectRequirements(snapshot, path, inputs) ? hashOf(inputs) : QString(editableRequirements);
}

} // namespace

Result<void> Snapshot::read(const QByteArray &path, const ChunkSink &sink) const
{
    const CodeEntry &entry = manifest.at(path);
    return readAndDigest(survey.root + '/' + path, entry.size, sink)
        .and_then([&](const QByteArray &digest) -> Result<void> {
            if (digest == entry.content)
                return {};
            return failure(
                {Error::Refused, Tr::tr("%1 changed while it was being sent. Try again.").arg(shownPath(path))});
        });
}

Result<SnapshotPtr> takeSnapshot(const Code &code)
{
    const auto snapshot = std::make_shared<Snapshot>();
    return surveyFolder(code)
        .and_then([&](FolderSurvey survey) { return manifestOf(snapshot->survey = std::move(survey)); })
        .and_then([&](CodeManifest manifest) {
            snapshot->manifest = std::move(manifest);
            snapshot->code = {code.folder, code.includes, code.requirements, hashOf(snapshot->manifest),
                              snapshot->survey.commit};
            snapshot->code.originalRunDir = code.originalRunDir;
            return requirementsHashOf(*snapshot);
        })
        .map([&](const QString &hash) -> SnapshotPtr {
            snapshot->code.requirementsHash = hash;
            return snapshot;
        });
}

} // namespace gpuperch
