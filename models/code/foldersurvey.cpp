#include "models/code/foldersurvey.h"

#include "base/filenames.h"
#include "base/task.h"
#include "base/text.h"
#include "models/code/git.h"
#include "models/code/ignorepatterns.h"
#include "models/rules/input/runfolder.h"
#include "platform/localfiles.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QFile>
#include <QLocale>

#include <deque>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr qint64 maxRulesBytes = 1024 * 1024;
// Past a limit, the walk goes on for this long, to find what takes the room.
constexpr auto timeToFindLargest = 500ms;
constexpr int manyFiles = 2000;

/// A file of patterns, and how many folders down from the top it lies.
struct RuleFile
{
    qsizetype depth = 0;
    std::shared_ptr<const IgnorePatterns> patterns;
};

/// The rules that hold in one folder, the weakest first, and the path to it from where they begin.
struct Rules
{
    QList<RuleFile> files;
    QByteArrayList path;

    void read(const QByteArray &file, Qt::CaseSensitivity sensitivity = Qt::CaseSensitive)
    {
        if (QFile opened; openLocal(opened, file))
            files.append({path.size(), std::make_shared<IgnorePatterns>(opened.read(maxRulesBytes), sensitivity)});
    }

    [[nodiscard]] bool ignores(const QByteArray &name, bool isFolder) const
    {
        for (qsizetype i = files.size() - 1; i >= 0; --i) {
            if (const std::optional<bool> verdict =
                    files[i].patterns->ignores(path.mid(files[i].depth) << name, isFolder))
                return *verdict;
        }
        return false;
    }
};

/// A folder that is still to be walked.
struct PendingFolder
{
    std::shared_ptr<const GitView> git;
    Rules gitRules;
    Rules ownRules;                       ///< Its path is the folder's within the root.
    Exclusion excluded = Exclusion::None; ///< It is entered only for what is tracked or included.
    bool isIncluded = false;

    void enterRepository(const GitView &view)
    {
        git = std::make_shared<const GitView>(view);
        gitRules = {};
        for (const QByteArray &file : view.excludeFiles)
            gitRules.read(realLocalPath(file), view.sensitivity);
    }

    /// Returns whether Git tracks the entry, or anything in it.
    [[nodiscard]] bool tracks(const QByteArray &name) const
    {
        const QByteArray path = (gitRules.path + QByteArrayList{name}).join('/');
        const auto below = git->tracked.lower_bound(path + '/');
        return git->tracked.contains(path) || (below != git->tracked.end() && below->startsWith(path + '/'));
    }
};

// A folder that the repository around it ignores, as one of dotfiles does, is a project of its own.
PendingFolder rootFolder(const QByteArray &root, const GitView &view)
{
    PendingFolder folder;
    folder.enterRepository(view);
    QByteArray above = view.top;
    for (const QByteArray &name : view.top.isEmpty() ? QByteArrayList() : root.mid(view.top.size()).split('/').mid(1)) {
        folder.gitRules.read(above + "/.gitignore", view.sensitivity);
        if (folder.gitRules.ignores(name, true))
            folder.excluded = Exclusion::GitIgnore;
        if (folder.excluded != Exclusion::None && !folder.tracks(name))
            return rootFolder(root, {.excludeFiles = view.excludeFiles.mid(0, 1)});
        folder.gitRules.path.append(name);
        above += '/' + name;
    }
    return folder;
}

class FolderWalk
{
public:
    FolderWalk(const QByteArray &root, const QStringList &includes) : m_survey{root}
    {
        for (const QString &text : includes) {
            QByteArray pattern = bytesOfFileName(text);
            if (pattern.startsWith(root + '/'))
                pattern.remove(0, root.size());
            else if (pattern.startsWith("./"))
                pattern.remove(0, 1);
            m_includes.push_back({text, IgnorePatterns(pattern)});
        }
    }

    [[nodiscard]] Result<FolderSurvey> run()
    {
        const GitView view = gitViewOf(m_survey.root);
        noteTrouble(view);
        m_pending.push_back(rootFolder(m_survey.root, view));
        m_survey.commit = m_pending.front().git->commit;
        for (QDeadlineTimer deadline(QDeadlineTimer::Forever); !m_pending.empty() && !deadline.hasExpired();) {
            const PendingFolder folder = std::move(m_pending.front());
            m_pending.pop_front();
            if (const Result<void> walked = checkForInterruption().and_then([&] { return walk(folder); }); !walked)
                return failure(walked.error());
            if (isTooLarge() && deadline.isForever())
                deadline.setRemainingTime(timeToFindLargest);
        }
        return conclude();
    }

private:
    struct Include
    {
        QString text;
        IgnorePatterns pattern;
        bool isUsed = false;
    };

    [[nodiscard]] bool isTooLarge() const
    {
        return m_survey.files > maxCodeFiles || m_survey.bytes > maxCodeMebibytes * 1024 * 1024;
    }

    void noteTrouble(const GitView &view)
    {
        if (!view.trouble.isEmpty())
            m_survey.warnings.append(Tr::tr("The repository cannot be read (%1), so files that Git tracks although "
                                            ".gitignore names them are left out. Name any such file with --include.")
                                         .arg(view.trouble));
    }

    [[nodiscard]] Result<void> walk(PendingFolder folder)
    {
        const QByteArray whole = (QByteArrayList{m_survey.root} + folder.ownRules.path).join('/');
        return listLocalFolder(whole).map([&](const FileTree &entries) {
            // Git would send nothing of a submodule, but the program needs its code.
            if (!folder.ownRules.path.isEmpty() && entries.contains(".git")) {
                const GitView view = gitViewOf(whole);
                noteTrouble(view);
                if (view.top == whole) {
                    folder.enterRepository(view);
                    folder.excluded = folder.excluded == Exclusion::GitIgnore ? Exclusion::None : folder.excluded;
                }
            }
            if (const auto rules = entries.find(".gitignore");
                rules != entries.end() && rules->second.kind == FileEntry::File)
                folder.gitRules.read(whole + "/.gitignore", folder.git->sensitivity);
            if (entries.contains(".gpuperchignore"))
                folder.ownRules.read(realLocalPath(whole + "/.gpuperchignore"));
            for (const auto &[name, entry] : entries) {
                if (name != runFilesFolder || !folder.ownRules.path.isEmpty())
                    visit(folder, name, entry);
            }
        });
    }

    [[nodiscard]] Exclusion exclusionOf(const PendingFolder &folder, const QByteArray &name, const QByteArray &path,
                                        const FileEntry &entry) const
    {
        const bool isFolder = entry.kind == FileEntry::Folder;
        if (folder.excluded > Exclusion::GitIgnore)
            return folder.excluded;
        if (!folder.isIncluded && folder.ownRules.ignores(name, isFolder))
            return Exclusion::OwnIgnore;
        if (const Exclusion own = builtInExclusionOf(m_survey.root + '/' + path, entry); own != Exclusion::None)
            return own;
        const bool isIgnored = folder.excluded == Exclusion::GitIgnore || folder.gitRules.ignores(name, isFolder);
        return isIgnored && !folder.isIncluded ? Exclusion::GitIgnore : Exclusion::None;
    }

    void visit(const PendingFolder &folder, const QByteArray &name, const FileEntry &entry)
    {
        const QByteArrayList parts = folder.ownRules.path + QByteArrayList{name};
        const QByteArray path = parts.join('/');
        const bool isFolder = entry.kind == FileEntry::Folder;
        bool isNamed = false;
        bool isReached = false;
        for (Include &include : m_includes) {
            const bool matches = include.pattern.ignores(parts, isFolder).value_or(false);
            include.isUsed |= matches;
            isNamed |= matches;
            isReached |= isFolder && include.pattern.reachesInto(parts);
        }
        const Exclusion why = entry.kind == FileEntry::Special ? Exclusion::Special
                              : isNamed                        ? Exclusion::None
                                                               : exclusionOf(folder, name, path, entry);
        const bool isTracked = why == Exclusion::GitIgnore && folder.tracks(name);
        if (isFolder && (why == Exclusion::None || isTracked || isReached)) {
            PendingFolder &inner = m_pending.emplace_back(folder);
            inner.gitRules.path.append(name);
            inner.ownRules.path.append(name);
            inner.excluded = why;
            inner.isIncluded |= isNamed;
            m_folders[path] = entry;
            if (why == Exclusion::None)
                add(path, entry);
        } else if (!isFolder
                   && (why == Exclusion::None
                       || (isTracked
                           && folder.git->tracked.contains((folder.gitRules.path + QByteArrayList{name}).join('/'))))) {
            add(path, entry);
        } else {
            m_survey.omissions.append({isFolder ? path + '/' : path, why});
        }
    }

    void add(const QByteArray &path, const FileEntry &entry)
    {
        m_survey.entries.emplace(path, entry);
        for (QByteArray above = path; above.contains('/');) {
            above = parentPath(above);
            if (!m_survey.entries.emplace(above, m_folders.at(above)).second)
                break;
        }
        m_survey.files += entry.kind == FileEntry::Folder ? 0 : 1;
        m_survey.bytes += entry.kind == FileEntry::File ? entry.size : 0;
        if (entry.kind != FileEntry::Link)
            return;
        const QString target = QDir::cleanPath(fileNameFrom(path + "/../" + entry.linkTarget));
        if (entry.linkTarget.startsWith('/') || target == u".." || target.startsWith("../"_L1))
            m_outwardLinks.append(shownPath(path));
    }

    [[nodiscard]] Result<FolderSurvey> conclude()
    {
        const QString largest = m_survey.largestFolders().join(u", ");
        const QString advice = Tr::tr("Name what the job does not need in .gpuperchignore, and keep data on a volume.");
        if (isTooLarge())
            return failure({.kind = Error::BadInput,
                            .message = Tr::tr("%1 has more than %2 MiB or %3 files to send. The largest parts: %4. %5")
                                           .arg(shownPath(m_survey.root), QString::number(maxCodeMebibytes),
                                                QLocale().toString(maxCodeFiles), largest, advice),
                            .field = Field::Code});
        for (const Include &include : m_includes) {
            if (!include.isUsed)
                return badInput(Tr::tr("--include: nothing in %1 matches “%2”. Give a path relative to that folder.")
                                    .arg(shownPath(m_survey.root), include.text));
        }
        if (!m_outwardLinks.isEmpty())
            m_survey.warnings.append(
                Tr::tr("These links lead out of the folder, and what they lead to is not sent: %1.")
                    .arg(oneLine(m_outwardLinks.join(u", "), 300)));
        if (m_survey.files > manyFiles || m_survey.bytes > maxCodeMebibytes * 1024 * 1024 / 5)
            m_survey.warnings.append(Tr::tr("The folder has %1 to send. The largest parts: %2. %3")
                                         .arg(m_survey.sizeText(), largest, advice));
        return m_survey;
    }

    FolderSurvey m_survey;
    std::vector<Include> m_includes;
    std::deque<PendingFolder> m_pending;
    FileTree m_folders;
    QStringList m_outwardLinks;
};

QString amountOfFiles(int files, qint64 bytes)
{
    const QString count = files == 1 ? Tr::tr("1 file") : Tr::tr("%1 files").arg(QLocale().toString(files));
    return count + ", "_L1 + QLocale().formattedDataSize(bytes, 1);
}

} // namespace

QString FolderSurvey::sizeText() const
{
    return amountOfFiles(files, bytes);
}

QStringList FolderSurvey::largestFolders() const
{
    struct Part
    {
        QByteArray name;
        int files = 0;
        qint64 bytes = 0;
    };
    QMap<QByteArray, Part> byName;
    for (const auto &[path, entry] : entries) {
        const QByteArray name = path.contains('/') ? path.first(path.indexOf('/') + 1) : path;
        if (entry.kind != FileEntry::Folder)
            byName[name] = {name, byName[name].files + 1, byName[name].bytes + entry.size};
    }
    QList<Part> parts = byName.values();
    std::ranges::stable_sort(parts, std::greater(), [](const Part &part) {
        return static_cast<double>(part.files) / maxCodeFiles
               + static_cast<double>(part.bytes) / 1024 / 1024 / maxCodeMebibytes;
    });
    QStringList texts;
    for (const Part &part : parts.mid(0, 3))
        texts.append(u"%1 (%2)"_s.arg(shownPath(part.name), amountOfFiles(part.files, part.bytes)));
    return texts;
}

Result<FolderSurvey> surveyFolder(const Code &code)
{
    const QByteArray root = realLocalPath(bytesOfFileName(code.folder));
    if (const PathType type = localPathType(root); type != PathType::Folder && type != PathType::ReadOnlyFolder)
        return failure(
            {.kind = Error::BadInput,
             .message =
                 Tr::tr("There is no folder %1 on this computer. Check the path.").arg(shownFileName(code.folder)),
             .field = Field::Code});
    if (root.isEmpty() || QDir(fileNameFrom(root)).isRoot() || root == realLocalPath(bytesOfFileName(QDir::homePath())))
        return failure({.kind = Error::BadInput,
                        .message = Tr::tr("%1 is your home folder or the whole disk, which holds far more than one "
                                          "project, and logins too. Give the project's own folder.")
                                       .arg(shownFileName(code.folder)),
                        .field = Field::Code});
    return FolderWalk(root, code.includes).run();
}

} // namespace gpuperch
