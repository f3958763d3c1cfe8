#include "models/rules/output/outputclassifier.h"

#include "base/text.h"
#include "models/rules/input/logdir.h"

#include <QDir>

namespace gpuperch {

namespace {

QString parentFolderOf(const QString &path)
{
    return path.section(u'/', 0, -2);
}

bool isSamePath(const QString &one, const QString &other)
{
    return isWithin(one, other) && isWithin(other, one);
}

// A folder that is only made says nothing of where the results go, and neither does a file with what was printed.
bool tellsWhereToSave(const PathMention &mention)
{
    return mention.use == PathUse::Output && mention.isOption;
}

} // namespace

QString stampedPartOf(const QString &path)
{
    QStringList parts = path.split(u'/');
    while (!parts.isEmpty() && !isStamp(parts.last()))
        parts.removeLast();
    return parts.join(u'/');
}

QString folderOf(const PathMention &mention)
{
    return mention.isFile ? parentFolderOf(mention.path) : mention.path;
}

OutputClassifier::OutputClassifier(JobSpec spec, Storage storage, const ClusterFacts &facts)
    : m_spec(std::move(spec)),
      m_storage(std::move(storage)),
      m_logDir(m_spec.hasBoard && !m_spec.logDir.isEmpty() ? effectiveLogDir(m_spec) : QString()),
      m_mentions(pathMentionsIn(m_spec)),
      m_verdicts(m_mentions.size(), Stays)
{
    for (PathMention &mention : m_mentions) {
        // What is typed for a copy is its own, and means what it says.
        mention.isInherited =
            !m_spec.sweepName.isEmpty() || m_spec.writes.contains(mention.path)
            || (mention.isWritten() ? m_spec.copied.paths : m_spec.copied.otherPaths).contains(mention.path);
        const std::optional<Verdict> answer = answerFor(mention.path, false);
        const bool isClear = mention.use == PathUse::WorkingDir || mention.text == logDirText
                             || (answer == Stays && mention.isWritten() && !mention.isOption)
                             || (answer == Moves && mention.use == PathUse::Input && !mention.isFile
                                 && std::ranges::count(m_mentions, mention.path, &PathMention::path) > 1);
        if (answer && !isClear) {
            mention.use = answer == Moves ? PathUse::Output : PathUse::Input;
            mention.isOption = true;
        }
    }
    judgeVariables();
    for (qsizetype row = 0; row < m_spec.volumes.size(); ++row)
        m_volumeVerdicts.append(judgeVolume(row, facts));

    // Working directories come first, since a folder that holds one which stays cannot move as a whole.
    const auto judgeAll = [this](bool wantsWorkingDirs) {
        for (qsizetype index = 0; index < m_mentions.size(); ++index) {
            if (const PathMention &mention = m_mentions[index];
                (mention.use == PathUse::WorkingDir) == wantsWorkingDirs && isShared(mention.path))
                m_verdicts[index] = wantsWorkingDirs ? judgeWorkingDir(index) : judgePath(mention);
        }
    };
    judgeAll(true);
    findRunFolders();
    judgeAll(false);
}

// A variable with an arbitrary name holds output if nothing else is done with it.
void OutputClassifier::judgeVariables()
{
    for (qsizetype index = m_mentions.size() - 1; index >= 0; --index) {
        PathMention &variable = m_mentions[index];
        bool isUsed = false;
        bool isWritten = false;
        bool isRead = false;
        for (PathMention &user : m_mentions) {
            if (user.base != index)
                continue;
            if (variable.text == logDirText && user.use == PathUse::Unknown)
                user.use = PathUse::Neutral;
            isUsed = true;
            isWritten |= user.isWritten();
            isRead |= !user.isWritten() && user.use != PathUse::Neutral;
        }
        if (isUsed && variable.use == PathUse::Unknown)
            variable.use = isRead ? PathUse::Input : isWritten ? PathUse::Output : PathUse::Neutral;
    }
}

OutputClassifier::Verdict OutputClassifier::judgeVolume(qsizetype row, const ClusterFacts &facts) const
{
    const Volume &volume = m_spec.volumes[row];
    const bool isInherited = !m_spec.sweepName.isEmpty() || m_spec.copied.otherPaths.contains(volume.mountPath);
    if (volume.readOnly || !volume.isLasting() || volume.kind == Volume::NewClaim || !isInherited)
        return Stays;
    QList<PathMention> onIt = m_mentions;
    onIt.removeIf([&](const PathMention &mention) { return volumeRowOf(mention.path) != row; });
    const std::optional<Verdict> answer = answerFor(volume.mountPath, false);

    const bool isOwn =
        volume.kind == Volume::Claim && std::ranges::count(m_storage.ownClaims, volume.source, &Volume::source) > 0;
    if (isOwn) {
        // The claim started empty, so input that the job does not write itself was put there by hand.
        const bool holdsInput = std::ranges::any_of(onIt, [&onIt](const PathMention &input) {
            const auto writesIt = [&input](const PathMention &output) {
                return output.isWritten() && output.text != logDirText && isWithin(input.path, output.path)
                       && (output.command < input.command || output.path == input.path);
            };
            const bool isAdded = !input.isInherited && !input.isWritten() && input.use != PathUse::Neutral;
            return input.hasModule || isAdded || (input.use == PathUse::Input && std::ranges::none_of(onIt, writesIt));
        });
        return answer.value_or(!holdsInput ? Moves : isToldWhereToSave() ? Stays : unclear());
    }

    // Nothing names a path on it, so the program itself knows what to do there.
    if (std::ranges::any_of(onIt, [](const PathMention &mention) { return mention.text != logDirText; }))
        return Stays;
    const ClaimFacts *claim = volume.kind == Volume::Claim ? facts.claim(volume.source) : nullptr;
    const QString name = QDir::cleanPath(volume.mountPath).section(u'/', -1);
    const bool suggestsOutput = (claim && claim->wasMadeWithJob && !isDataFolderName(name) && name != u"logs")
                                || (isOutputFolderName(name) && onIt.isEmpty() && name != u"logs" && name != u"runs");
    return answer.value_or(suggestsOutput && !isToldWhereToSave() ? unclear() : Stays);
}

OutputClassifier::Verdict OutputClassifier::judgeWorkingDir(qsizetype index) const
{
    const PathMention &dir = m_mentions[index];
    if (const std::optional<Verdict> answer = answerFor(dir.path, false))
        return *answer;
    if (!dir.isInherited || m_spec.ownPaths.contains(dir.path + dir.tail) || m_spec.type != JobType::Training)
        return Stays;
    bool hasInput = dir.hasModule;
    bool hasOutput = false;
    bool isOutputFolder = false;
    for (const PathMention &mention : m_mentions) {
        const bool isRelative = mention.base == index && isWithin(mention.path, dir.path);
        const bool isCode = isCodeFile(mention.path) && isWithin(mention.path, dir.path);
        hasInput |= isCode || (isRelative && !mention.isWritten() && mention.use != PathUse::Neutral);
        hasOutput |= isRelative && mention.isWritten();
        isOutputFolder |= mention.isWritten() && !mention.isFile && mention.path == dir.path;
    }
    const bool isItsRun = isOutputFolder || isNamedAsItsRun(dir.path)
                          || (isAroundLogs(dir.path) && !isWholeVolume(dir.path) && !isToldWhereToSave());
    if (!hasInput && (isItsRun || (hasOutput && !dir.hasProgram)))
        return Moves;
    return dir.hasProgram && !isToldWhereToSave() ? Unclear : Stays;
}

void OutputClassifier::findRunFolders()
{
    QStringList folders = m_spec.writes;
    for (qsizetype index = 0; index < m_mentions.size(); ++index) {
        const PathMention &mention = m_mentions[index];
        const QString folder = folderOf(mention);
        if (!isShared(mention.path) || !mention.isInherited || m_spec.ownPaths.contains(mention.path + mention.tail))
            continue;
        const bool isVague = mention.use == PathUse::Unknown || mention.use == PathUse::Checkpoint;
        if (m_verdicts[index] == Moves || (mention.isWritten() && !mention.isFile)
            || (mention.isWritten() && (isAroundLogs(folder) || isNamedAsItsRun(folder)))
            || (isVague && !mention.isFile && (folder == parentFolderOf(m_logDir) || isNamedAsItsRun(folder))))
            folders.append(folder);
    }
    // Programs often save beside their logs directory.
    if (const QString around = parentFolderOf(m_logDir);
        m_spec.copied.paths.contains(m_logDir) && isNamedAsItsRun(around))
        folders.append(around);
    for (const QString &folder : std::as_const(folders)) {
        const QString stamped = stampedPartOf(folder);
        if (const QString whole = stamped.isEmpty() ? folder : stamped;
            isShared(whole) && !isWholeVolume(whole) && !holdsWorkingDirThatStays(whole))
            m_runFolders.append(whole);
    }
    std::ranges::sort(m_runFolders, {}, &QString::size);
}

OutputClassifier::Verdict OutputClassifier::judgePath(const PathMention &mention) const
{
    const bool isInRun = !runFolderAround(mention.path).isEmpty();
    if (m_spec.ownPaths.contains(mention.path + mention.tail) && !isInRun)
        return Stays;
    if (mention.isWritten())
        return isInRun || mention.isInherited ? Moves : Stays;
    if (mention.use == PathUse::Input)
        return judgeInput(mention);
    if (!mention.isInherited)
        return Stays;

    const auto isAlso = [&](const std::function<bool(const PathMention &)> &kind) {
        return std::ranges::any_of(m_mentions,
                                   [&](const PathMention &other) { return other.path == mention.path && kind(other); });
    };
    if (isAlso(&PathMention::isWritten) || m_runFolders.contains(mention.path))
        return Moves;
    if (isAlso([](const PathMention &other) { return other.use == PathUse::Input; }))
        return Stays;
    if (const std::optional<Verdict> answer = answerFor(mention.path, true))
        return *answer;
    if (mention.use == PathUse::Neutral)
        return isInRun ? Moves : Stays;
    const QString name = mention.path.section(u'/', -1);
    if (isInRun
        && (isOutputFolderName(name) || (!stampedPartOf(mention.path).isEmpty() && isNamedAsItsRun(mention.path))))
        return Moves;
    if (mention.use == PathUse::Resume)
        return isInRun ? unclear() : Stays;

    const qsizetype row = volumeRowOf(mention.path);
    const QString onVolume = mention.path.mid(row < 0 ? 0 : QDir::cleanPath(m_spec.volumes[row].mountPath).size());
    const bool isAmongData = std::ranges::any_of(onVolume.split(u'/'), isDataFolderName);
    if (mention.use == PathUse::Unknown && (isAmongData || (!isInRun && isToldWhereToSave())))
        return Stays;
    return unclear();
}

// Input stays, unless the job itself has just written it.
OutputClassifier::Verdict OutputClassifier::judgeInput(const PathMention &mention) const
{
    if (!mention.isInherited || answerFor(mention.path, false) == Stays || isCodeFile(mention.path))
        return Stays;
    Verdict verdict = Stays;
    for (const PathMention &output : m_mentions) {
        if (!output.isWritten() || output.text == logDirText || !output.isInherited)
            continue;
        const bool isEarlier = tellsWhereToSave(output) && output.command > 0 && output.command < mention.command;
        if (output.path == mention.path && (output.isFile || isEarlier))
            return Moves;
        if (isEarlier && isWithin(mention.path, output.path) && !runFolderAround(mention.path).isEmpty())
            verdict = isModelFile(mention.path) ? Moves : unclear();
    }
    // A utility that reads a checkpoint in the run's folder, as to put it elsewhere, means this run's.
    const bool readsOwnModel =
        !mention.isOption && isModelFile(mention.path) && !runFolderAround(mention.path).isEmpty();
    return verdict == Stays && readsOwnModel ? unclear() : verdict;
}

QString OutputClassifier::runFolderAround(const QString &path) const
{
    const auto holdsIt = [&](const QString &folder) {
        return isWithin(path, folder) && volumeRowOf(folder) == volumeRowOf(path);
    };
    // A stamp marks the folder of one run for certain, whatever lies around it.
    if (const QString stamped = stampedPartOf(path); m_runFolders.contains(stamped))
        return stamped;
    const auto found = std::ranges::find_if(m_runFolders, holdsIt);
    return found == m_runFolders.end() ? QString() : *found;
}

bool OutputClassifier::isShared(const QString &path) const
{
    if (isUrl(path))
        return true;
    const qsizetype row = volumeRowOf(path);
    if (row < 0) {
        static const QStringList ofTheSystem = u"tmp dev proc sys usr bin sbin lib etc opt var"_s.split(u' ');
        return std::ranges::any_of(m_storage.otherMounts, [&path](const QString &mount) {
            return isWithin(path, mount) && (mount != u"/" || !ofTheSystem.contains(path.section(u'/', 1, 1)));
        });
    }
    const Volume &volume = m_spec.volumes[row];
    return !volume.readOnly && m_volumeVerdicts.value(row, Stays) == Stays
           && (volume.kind == Volume::Bucket || (volume.isLasting() && volume.kind != Volume::NewClaim));
}

std::optional<OutputClassifier::Verdict> OutputClassifier::answerFor(const QString &path, bool coversContents) const
{
    std::optional<Verdict> answer;
    qsizetype longest = -1;
    for (const auto &[paths, verdict] : {std::pair(m_spec.reads, Stays), {m_spec.writes, Moves}}) {
        for (const QString &given : paths) {
            if (given.size() >= longest && (coversContents ? isWithin(path, given) : isSamePath(path, given))) {
                longest = given.size();
                answer = verdict;
            }
        }
    }
    return answer;
}

qsizetype OutputClassifier::volumeRowOf(const QString &path) const
{
    return logVolumeIndex({.volumes = m_spec.volumes, .logDir = path});
}

bool OutputClassifier::holdsWorkingDirThatStays(const QString &folder) const
{
    for (qsizetype index = 0; index < m_mentions.size(); ++index) {
        const PathMention &dir = m_mentions[index];
        if (dir.use == PathUse::WorkingDir && m_verdicts[index] != Moves && isWithin(dir.path, folder))
            return true;
    }
    return false;
}

bool OutputClassifier::isWholeVolume(const QString &folder) const
{
    if (folder.count(u'/') < (isUrl(folder) ? 3 : 1) || folder == u"/")
        return true;
    const auto isInside = [&folder](const QString &mount) { return isWithin(mount, folder); };
    return std::ranges::any_of(m_spec.volumes, isInside, &Volume::mountPath)
           || std::ranges::any_of(m_storage.otherMounts, isInside);
}

// A job is as often named after its data set, so its name alone proves nothing.
bool OutputClassifier::isNamedAsItsRun(const QString &path) const
{
    const QString &name = m_spec.copied.name;
    const QString stamped = stampedPartOf(path);
    const QString folder = (stamped.isEmpty() ? path : parentFolderOf(stamped)).section(u'/', -1);
    if (name.isEmpty() || folder.isEmpty())
        return false;
    if (!stamped.isEmpty())
        return folder == name || folder.endsWith(u'-' + name) || name.endsWith(u'-' + folder);
    return folder == name && (isOutputFolderName(path.section(u'/', -2, -2)) || path == parentFolderOf(m_logDir));
}

bool OutputClassifier::isAroundLogs(const QString &folder) const
{
    // The default directory, logs/NAME, lies among those of other jobs.
    const QString run = isStamp(m_logDir.section(u'/', -1)) ? parentFolderOf(m_logDir) : m_logDir;
    const bool isAmongOthers = run.section(u'/', -1) == m_spec.copied.name && folder != m_logDir;
    return !isAmongOthers && isWithin(m_logDir, folder);
}

bool OutputClassifier::isToldWhereToSave() const
{
    // A download to /tmp, or a file for a report, is no place for checkpoints.
    return std::ranges::any_of(m_mentions, [this](const PathMention &mention) {
        return tellsWhereToSave(mention) && (!mention.isFile || isModelFile(mention.path))
               && (volumeRowOf(mention.path) >= 0 || isShared(mention.path));
    });
}

} // namespace gpuperch
