#include "models/results/rundiff.h"

#include "base/filenames.h"
#include "base/shellwords.h"
#include "base/steps.h"
#include "base/text.h"
#include "models/code/codemanifest.h"
#include "models/code/git.h"
#include "models/rules/input/runfolder.h"

namespace gpuperch {

namespace {

constexpr qint64 maxComparedFileBytes = 1024 * 1024;
constexpr qint64 maxComparedBytes = 32 * 1024 * 1024;

QList<RunDiff::Setting> changedSettings(const QMap<QString, QString> &before, const QMap<QString, QString> &after)
{
    const auto valueIn = [](const QMap<QString, QString> &map, const QString &name) {
        return map.contains(name) ? std::optional(map.value(name)) : std::nullopt;
    };
    QMap<QString, QString> both = before;
    both.insert(after);
    QList<RunDiff::Setting> changed;
    for (const QString &name : both.keys()) {
        if (valueIn(before, name) != valueIn(after, name))
            changed.append({name, valueIn(before, name), valueIn(after, name)});
    }
    return changed;
}

RunDiff diffOfRecords(RunRecord before, RunRecord after)
{
    before.resources.insert(u"image"_s, before.image);
    after.resources.insert(u"image"_s, after.image);
    RunDiff diff{.variables = changedSettings(before.variables, after.variables),
                 .resources = changedSettings(before.resources, after.resources)};
    if (before.command != after.command)
        diff.command = {u"command"_s, commandToText(before.command), commandToText(after.command)};
    return diff;
}

/// One run's code.
struct CodeSide
{
    Run run;
    FileSession *session = nullptr;
    CodeManifest manifest;
    QHash<QByteArray, QByteArray> contents; ///< Of the files that differ, as far as they are still as they were sent.

    [[nodiscard]] CodeEntry entryAt(const QByteArray &path) const
    {
        const auto found = manifest.find(path);
        return found == manifest.end() ? CodeEntry{CodeEntry::Folder} : found->second;
    }

    [[nodiscard]] std::optional<QByteArray> textAt(const QByteArray &path) const
    {
        const CodeEntry entry = entryAt(path);
        if (entry.kind != CodeEntry::File)
            return entry.kind == CodeEntry::Link ? QByteArray("link to " + entry.content + '\n') : QByteArray();
        return contents.contains(path) ? std::optional(contents.value(path)) : std::nullopt;
    }
};

Result<QHash<QByteArray, QByteArray>> readSentFiles(RemoteShell &shell, const QString &folder,
                                                    const CodeManifest &wanted)
{
    QHash<QByteArray, QByteArray> contents;
    QList<RemoteShell::Script> scripts;
    for (const auto &[path, entry] : wanted) {
        const QByteArray whole = bytesOfFileName(folder) + '/' + path;
        contents.insert(path, {});
        scripts.append({"[ -f " + shellWord(whole) + " ] && " + readingScript(whole, 0, entry.size),
                        [&contents, key = path](const QByteArray &bytes) {
                            contents[key] += bytes;
                            return Result<void>();
                        }});
    }
    return shell.runEach(scripts).map([&](const QList<Result<void>> &) {
        contents.removeIf(
            [&wanted](const auto &file) { return digestOf(file.value()) != wanted.at(file.key()).content; });
        return contents;
    });
}

RunDiff::File diffOfFile(const QByteArray &path, const CodeSide &before, const CodeSide &after)
{
    const CodeEntry old = before.entryAt(path);
    const CodeEntry now = after.entryAt(path);
    RunDiff::File file{shownFileName(fileNameFrom(path))};
    file.change = old.kind == CodeEntry::Folder   ? RunDiff::File::Added
                  : now.kind == CodeEntry::Folder ? RunDiff::File::Removed
                                                  : RunDiff::File::Changed;
    if (file.change == RunDiff::File::Changed && old.permissions != now.permissions)
        file.remark =
            Tr::tr("Its mode has changed from %1 to %2.").arg(old.permissions, 0, 8).arg(now.permissions, 0, 8);
    if (old.kind == now.kind && old.content == now.content)
        return file;
    const std::optional<QByteArray> oldText = before.textAt(path);
    const std::optional<QByteArray> newText = after.textAt(path);
    if (oldText && newText)
        file.hunks = QString::fromUtf8(unifiedDiff(*oldText, *newText));
    if (file.hunks.isEmpty() && old.size + now.size > 0)
        file.remark = oldText && newText ? Tr::tr("It is not text.")
                                         : Tr::tr("It is too large to show, or the run has changed it since.");
    return file;
}

/// One call of compareRuns(). It deletes itself when it has reported.
class CodeComparison : public Steps
{
public:
    CodeComparison(Files &files, const Run &before, const Run &after, QObject *owner,
                   const Callback<QList<RunDiff::File>> &done)
        : Steps(owner), m_files(files), m_before{before}, m_after{after}
    {
        for (const auto step : {&CodeComparison::open, &CodeComparison::readManifest, &CodeComparison::readContents}) {
            add(std::bind_front(step, this, std::ref(m_before)));
            add(std::bind_front(step, this, std::ref(m_after)));
        }
        run([this, done](const Result<void> &outcome) {
            deleteLater();
            QList<RunDiff::File> changes;
            for (const QByteArray &path : differingPaths())
                changes.append(diffOfFile(path, m_before, m_after));
            done(outcome.map([&changes] { return changes; }));
        });
    }

private:
    [[nodiscard]] QByteArrayList differingPaths() const
    {
        CodeManifest both = m_before.manifest;
        both.insert(m_after.manifest.begin(), m_after.manifest.end());
        QByteArrayList paths;
        for (const auto &[path, entry] : both) {
            const CodeEntry old = m_before.entryAt(path);
            const CodeEntry now = m_after.entryAt(path);
            if (old != now && (old.kind != CodeEntry::Folder || now.kind != CodeEntry::Folder))
                paths.append(path);
        }
        return paths;
    }

    void open(CodeSide &side, const Callback<void> &next)
    {
        if (side.run.record.code.isEmpty()) {
            next({});
        } else if (!side.run.hasFolder) {
            next(failure(
                {Error::NotFound,
                 side.run.trouble.isEmpty()
                     ? Tr::tr("%1 has no folder: it has not started, or that has been removed.").arg(side.run.name())
                     : side.run.trouble}));
        } else {
            m_files.open(side.run.place, this, {}, [&side, next](const Result<FileSession *> &session) {
                next(session.map([&side](FileSession *opened) { side.session = opened; }));
            });
        }
    }

    void readManifest(CodeSide &side, const Callback<void> &next)
    {
        if (!side.session) {
            next({});
            return;
        }
        const auto work = [folder = side.run.folder](RemoteShell &shell) {
            return shell.ask("cat " + shellWord(bytesOfFileName(folder) + '/' + runFilesFolder + "/files"))
                .map(manifestFrom);
        };
        side.session->call<CodeManifest>(work, side.session, [&side, next](const Result<CodeManifest> &manifest) {
            next(manifest.map([&side](const CodeManifest &found) { side.manifest = found; }));
        });
    }

    void readContents(CodeSide &side, const Callback<void> &next)
    {
        CodeManifest wanted;
        qint64 bytes = 0;
        for (const QByteArray &path : differingPaths()) {
            const CodeEntry entry = side.entryAt(path);
            if (entry.kind != CodeEntry::File || entry.size > maxComparedFileBytes)
                continue;
            bytes += std::max<qint64>(entry.size, 16384);
            if (bytes <= maxComparedBytes)
                wanted.emplace(path, entry);
        }
        if (wanted.empty()) {
            next({});
            return;
        }
        const auto work = [folder = side.run.folder, wanted](RemoteShell &shell) {
            return readSentFiles(shell, folder, wanted);
        };
        side.session->call<QHash<QByteArray, QByteArray>>(work, side.session, [&side, next](const auto &contents) {
            next(contents.map([&side](const QHash<QByteArray, QByteArray> &found) { side.contents = found; }));
        });
    }

    Files &m_files;
    CodeSide m_before;
    CodeSide m_after;
};

} // namespace

QString RunDiff::text() const
{
    QString text;
    const auto addSection = [&text](const QString &title, const QList<Setting> &settings, const QString &separator) {
        if (!settings.isEmpty())
            text += title + u'\n';
        for (const Setting &setting : settings) {
            const QString start = separator.isEmpty() ? QString() : setting.name + separator;
            text += setting.before ? u'-' + oneLine(start + *setting.before, 10'000) + u'\n' : QString();
            text += setting.after ? u'+' + oneLine(start + *setting.after, 10'000) + u'\n' : QString();
        }
    };
    addSection(Tr::tr("Command"), command ? QList{*command} : QList<Setting>(), {});
    addSection(Tr::tr("Variables"), variables, u"="_s);
    addSection(Tr::tr("Resources"), resources, u": "_s);
    if (!files.isEmpty())
        text += Tr::tr("Code") + u'\n';
    for (const File &file : files) {
        text += "--- "_L1 + (file.change == File::Added ? u"/dev/null"_s : "a/"_L1 + oneLine(file.path)) + "\n+++ "_L1
                + (file.change == File::Removed ? u"/dev/null"_s : "b/"_L1 + oneLine(file.path)) + u'\n' + file.hunks;
        text += file.remark.isEmpty() ? QString() : file.remark + u'\n';
    }
    return text;
}

void compareRuns(Cluster &cluster, const Run &before, const Run &after, QObject *owner, const Callback<RunDiff> &done)
{
    const RunDiff ofRecords = diffOfRecords(before.record, after.record);
    if (before.record.code == after.record.code) {
        QMetaObject::invokeMethod(owner, [done, ofRecords] { done(ofRecords); }, Qt::QueuedConnection);
        return;
    }
    new CodeComparison(
        *cluster.files(), before, after, owner, [done, ofRecords](const Result<QList<RunDiff::File>> &files) {
            RunDiff diff = ofRecords;
            diff.files = files.value_or(QList<RunDiff::File>());
            diff.trouble =
                files ? QString() : Tr::tr("Their code differs, but cannot be compared. %1").arg(files.error().message);
            done(diff);
        });
}

} // namespace gpuperch
