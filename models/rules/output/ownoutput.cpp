#include "models/rules/output/ownoutput.h"

#include "base/text.h"
#include "models/rules/input/logdir.h"
#include "models/rules/output/outputclassifier.h"

#include <QDir>

namespace gpuperch {

namespace {

constexpr qsizetype maxMovesTold = 3;

/// Chooses the new places of a job's output.
class OutputMover
{
public:
    OutputMover(const JobSpec &spec, const OutputClassifier &survey) : m_spec(spec), m_survey(survey) {}

    [[nodiscard]] QString moved(const QString &path, const QString &folder) const
    {
        const QString run = m_survey.runFolderAround(path);
        const QString old = run.isEmpty() ? folder : run;
        return placeFor(old, !run.isEmpty()) + path.sliced(old.size());
    }

private:
    // A run's own folder gets a sibling, or the original's TensorBoard and clean-up would reach the copy's files. A
    // folder that holds other things too gets a child, as does one that was typed for a whole sweep.
    [[nodiscard]] QString placeFor(const QString &old, bool isRunFolder) const
    {
        const QString stamp = m_spec.stamp.isEmpty() ? QString() : u'/' + m_spec.stamp;
        const auto isInside = [&old](const QString &path) { return isWithin(path, old); };
        const bool isCopied = std::ranges::any_of(m_spec.copied.paths + m_spec.copied.otherPaths, isInside);
        const bool isStamped = isStamp(old.section(u'/', -1));
        if (!isCopied || (!isRunFolder && !isStamped)) {
            const bool isOfSweep = !isCopied && !m_spec.sweepName.isEmpty();
            return old + u'/' + m_spec.name.mid(isOfSweep ? m_spec.sweepName.size() + 1 : 0) + stamp;
        }
        const QString named = isStamped ? old.section(u'/', 0, -2) : old;
        const QString folder = named.section(u'/', -1);
        const QString &original = m_spec.copied.name;
        if (folder == original || (isStamped && original.endsWith(u'-' + folder)))
            return named.chopped(folder.size()) + m_spec.name + stamp;
        const bool hasName = isStamped && folder.endsWith(u'-' + original);
        return named.chopped(hasName ? original.size() + 1 : 0) + u'-' + m_spec.name + stamp;
    }

    const JobSpec &m_spec;
    const OutputClassifier &m_survey;
};

Problem questionAbout(const QString &path, const QString &message, const QString &ifRead, const QString &ifWritten)
{
    const auto answer = [path](QStringList JobSpec::*list) {
        return [path, list](JobSpec &fixed) { (fixed.*list).append(path); };
    };
    return {Field::Output,
            message,
            Problem::Invalid,
            {{ifWritten, answer(&JobSpec::writes)}, {ifRead, answer(&JobSpec::reads)}}};
}

Problem questionAbout(const PathMention &mention, const JobSpec &spec)
{
    const QString risk = spec.sweepName.isEmpty() ? Tr::tr("If so, the copy would overwrite the original's files.")
                                                  : Tr::tr("If so, the runs would overwrite each other's files.");
    if (mention.use == PathUse::WorkingDir)
        return questionAbout(
            mention.path,
            Tr::tr("Does the program save its results in its working directory, %1? %2").arg(mention.path, risk),
            Tr::tr("No, keep it"), Tr::tr("Yes, start in a new one"));
    return questionAbout(mention.path, Tr::tr("Does the job write to %1? %2").arg(mention.path, risk),
                         Tr::tr("No, it only reads it"), Tr::tr("Yes, use a new place"));
}

Volume newClaimFor(const JobSpec &spec, qsizetype row, const Storage &storage, const ClusterFacts &facts)
{
    const Volume &old = spec.volumes[row];
    Volume volume{.kind = Volume::NewClaim};
    const auto known = std::ranges::find(storage.ownClaims, old.source, &Volume::source);
    if (known != storage.ownClaims.end())
        volume = *known;
    if (const ClaimFacts *claim = old.kind == Volume::Claim ? facts.claim(old.source) : nullptr) {
        volume.size = claim->size;
        volume.storageClass = claim->storageClass;
        volume.access = claim->access;
    }
    volume.size = volume.size.isEmpty() ? u"10Gi"_s : volume.size;
    volume.mountPath = old.mountPath;
    volume.source.clear();
    return volume;
}

void replaceVolumes(OwnOutput &result, const OutputClassifier &survey, const Storage &storage,
                    const ClusterFacts &facts, QStringList &moves)
{
    JobSpec &spec = result.spec;
    const QList<Volume> before = spec.volumes;
    for (qsizetype row = 0; row < before.size(); ++row) {
        const QString &path = before[row].mountPath;
        if (survey.verdictOnVolume(row) == OutputClassifier::Unclear)
            result.problems.append(questionAbout(
                path,
                Tr::tr("Is the volume at %1 only for this job's results? If so, sharing it would overwrite them.")
                    .arg(path),
                Tr::tr("No, it holds input"), Tr::tr("Yes, use a new, empty claim")));
        const bool isReplaced = survey.verdictOnVolume(row) == OutputClassifier::Moves;
        if (isReplaced)
            spec.volumes[row] = newClaimFor(spec, row, storage, facts);
        // A deleted namesake may have left its claim, with its results.
        Volume &volume = spec.volumes[row];
        if (volume.kind == Volume::NewClaim && volume.isClaim() && volume.source.isEmpty()
            && facts.claim(spec.claimName(row)) && (isReplaced || !spec.copied.name.isEmpty()) && !spec.stamp.isEmpty())
            volume.source = spec.claimName(row) + u'-' + spec.stamp.section(u'-', -1);
        if (!isReplaced)
            continue;
        moves.append(Tr::tr("the new claim %1 at %2").arg(spec.claimName(row), path));
        for (qsizetype other = 0; other < before.size(); ++other) {
            // Another mount of the same claim goes on showing the same files.
            if (other > row && before[other].kind == Volume::Claim && before[other].source == before[row].source
                && survey.verdictOnVolume(other) != OutputClassifier::Moves)
                spec.volumes[other].source = spec.claimName(row);
        }
    }
}

// The folders that the original found there, and that the program may not make for itself.
QStringList foldersToMake(const QList<PathMention> &mentions, const QStringList &targets)
{
    QStringList folders;
    QStringList madeByCommand;
    for (qsizetype index = 0; index < mentions.size(); ++index) {
        const PathMention &mention = mentions[index];
        const QString &target = targets[index];
        const bool isNeeded = (mention.isWritten() && mention.text != logDirText) || mention.use == PathUse::WorkingDir
                              || mention.use == PathUse::Unknown || mention.use == PathUse::Checkpoint;
        if (target == mention.path || isUrl(target) || !isNeeded)
            continue;
        folders.append(mention.isFile || mention.isMkdir ? target.section(u'/', 0, -2) : target);
        if (mention.isMkdir)
            madeByCommand.append(target);
    }
    // Without -p, mkdir fails on a folder that is there.
    folders.removeIf([&madeByCommand](const QString &folder) {
        return std::ranges::any_of(madeByCommand, [&folder](const QString &made) { return isWithin(folder, made); });
    });
    folders.removeDuplicates();
    return folders;
}

void keepModulesInReach(JobSpec &spec, const QList<PathMention> &mentions, const QStringList &targets)
{
    for (qsizetype index = 0; index < mentions.size(); ++index) {
        if (!mentions[index].hasModule || targets[index] == mentions[index].path)
            continue;
        const auto variable = std::ranges::find(spec.environment, u"PYTHONPATH"_s, &Variable::name);
        if (variable == spec.environment.end())
            spec.environment.append({u"PYTHONPATH"_s, mentions[index].path});
        else
            variable->value.prepend(mentions[index].path + u':');
    }
}

// A logs directory that was only noted on the original is one that the program chooses itself.
bool hasUntoldLogDir(const JobSpec &spec)
{
    return spec.hasBoard && spec.copied.logDir.isEmpty() && !spec.logDir.isEmpty()
           && spec.copied.paths.contains(effectiveLogDir(spec));
}

QStringList outermostMoves(const QList<PathMention> &mentions, const QStringList &targets)
{
    QStringList moves;
    QStringList told;
    for (qsizetype index = 0; index < mentions.size(); ++index) {
        const PathMention &mention = mentions[index];
        const auto holdsIt = [&mention](const QString &folder) { return isWithin(mention.path, folder); };
        if (targets[index] == mention.path || mention.text == logDirText || std::ranges::any_of(told, holdsIt))
            continue;
        told.append(mention.path);
        moves.append(Tr::tr("%1 in place of %2").arg(targets[index], mention.path));
    }
    return moves;
}

void moveFolders(OwnOutput &result, const JobSpec &given, const OutputClassifier &survey, QStringList &moves)
{
    const QList<PathMention> &mentions = survey.mentions();
    const OutputMover mover(given, survey);
    const QString oldLogs = effectiveLogDir(result.spec);
    // A directory that was typed for a copy takes the place of the original's.
    const bool hasTypedLogs = !given.copied.logDir.isEmpty() && !given.logDir.isEmpty() && given.hasBoard;
    QString typedLogs = hasTypedLogs ? effectiveLogDir(given) : QString();
    if (hasTypedLogs && !given.sweepName.isEmpty())
        typedLogs += u'/' + given.name.mid(given.sweepName.size() + 1)
                     + (given.stamp.isEmpty() ? QString() : u'/' + given.stamp);

    // On a new claim nothing has to move, but a default directory is not to bear the original's name.
    JobSpec byDefault = result.spec;
    byDefault.logDir.clear();
    const auto isInLogs = [&oldLogs](const PathMention &mention) {
        return mention.base < 0 && mention.text != logDirText && isWithin(mention.path, oldLogs);
    };
    if (!hasTypedLogs && !given.copied.logDir.isEmpty() && !survey.isShared(oldLogs)
        && oldLogs.contains("logs/"_L1 + given.copied.name) && std::ranges::none_of(mentions, isInLogs))
        typedLogs = effectiveLogDir(byDefault);

    QStringList targets;
    QStringList asked;
    for (qsizetype index = 0; index < mentions.size(); ++index) {
        const PathMention &mention = mentions[index];
        const OutputClassifier::Verdict verdict = survey.verdictOn(index);
        const bool isOfLogs =
            mention.path == oldLogs || (isWithin(mention.path, oldLogs) && !survey.runFolderAround(oldLogs).isEmpty());
        const bool followsLogs = verdict == OutputClassifier::Moves || (mention.path == oldLogs && mention.isWritten());
        QString &target = targets.emplace_back(mention.path);
        if (!typedLogs.isEmpty() && isOfLogs && followsLogs)
            target = typedLogs + mention.path.sliced(oldLogs.size());
        else if (verdict == OutputClassifier::Moves)
            target = mover.moved(mention.path, folderOf(mention));
        if (verdict == OutputClassifier::Unclear && !asked.contains(mention.path))
            result.problems.append(questionAbout(mention, given));
        if (verdict == OutputClassifier::Unclear)
            asked.append(mention.path);
    }
    moves += outermostMoves(mentions, targets);

    bool tellsLogs = !hasUntoldLogDir(given) || !survey.isShared(oldLogs);
    for (qsizetype index = 0; index < mentions.size(); ++index)
        tellsLogs |= mentions[index].text != logDirText && targets[index] != mentions[index].path
                     && isWithin(oldLogs, mentions[index].path);
    if (!tellsLogs && asked.isEmpty())
        result.problems.append(questionOfSharing(
            Tr::tr(
                "The program writes to %1 although its command does not name that path, so the copy would write over "
                "the original's files. Give it another place in its command, and name that as the logs directory.")
                .arg(oldLogs)));

    redirectMentions(result.spec, mentions, targets);
    keepModulesInReach(result.spec, mentions, targets);
    result.spec.newFolders = foldersToMake(mentions, targets);
    // The answers are kept with the job for its own copies, so they follow what they are about.
    for (QString &path : result.spec.writes) {
        const qsizetype index = std::ranges::find(mentions, path, &PathMention::path) - mentions.begin();
        path = targets.value(index, survey.runFolderAround(path).isEmpty() ? path : mover.moved(path, path));
    }
    if (!typedLogs.isEmpty())
        result.spec.logDir = typedLogs;
}

Problems strayAnswers(const JobSpec &spec, const OutputClassifier &survey)
{
    Problems problems;
    for (const QString &path : spec.writes) {
        const auto isCovered = [&path](const QString &other) { return isWithin(other, path); };
        bool isNamed = std::ranges::any_of(spec.volumes, isCovered, &Volume::mountPath) || !survey.isShared(path);
        for (qsizetype index = 0; index < survey.mentions().size(); ++index) {
            const QString &named = survey.mentions()[index].path;
            isNamed |=
                isCovered(named) || (isWithin(path, named) && survey.verdictOn(index) == OutputClassifier::Moves);
        }
        if (!isNamed)
            problems.append({Field::Output,
                             Tr::tr("--writes: nothing in the job's command, variables or directories names %1, so the "
                                    "program cannot be given another place. Pass it the path as an option, or take "
                                    "that back with --reads.")
                                 .arg(path),
                             Problem::Invalid,
                             {{Tr::tr("Leave it out"), [path](JobSpec &fixed) { fixed.writes.removeAll(path); }}}});
    }
    return problems;
}

} // namespace

Problem questionOfSharing(const QString &message)
{
    return {Field::Output, message, Problem::Invalid, {{Tr::tr("Write where the original does"), [](JobSpec &fixed) {
                                                            fixed.copied.sharesOutput = true;
                                                        }}}};
}

OwnOutput withOwnOutput(const JobSpec &spec, const Storage &storage, const ClusterFacts &facts)
{
    OwnOutput result{spec};
    const bool isRun = !spec.sweepName.isEmpty();
    const bool shares = spec.copied.sharesOutput && !isRun;
    if (!spec.copied.logDir.isEmpty() && (spec.logDir.isEmpty() || !(shares || spec.isBoardItself())))
        result.spec.logDir = spec.copied.logDir;
    if ((spec.copied.name.isEmpty() && !isRun) || spec.isBoardItself())
        return result;
    if (shares) {
        result.problems.append(
            {Field::Output,
             Tr::tr("It writes where %1 does, so their curves will be mixed and the original's files will be replaced.")
                 .arg(spec.copied.name),
             Problem::Warning});
        return result;
    }

    // The original's logs directory holds its output even if the copy has no TensorBoard.
    result.spec.hasBoard |= !spec.copied.logDir.isEmpty();
    const OutputClassifier survey(result.spec, storage, facts);
    QStringList moves;
    replaceVolumes(result, survey, storage, facts, moves);
    moveFolders(result, spec, survey, moves);
    result.problems += strayAnswers(spec, survey);
    result.spec.hasBoard = spec.hasBoard;

    moves.removeDuplicates();
    if (!moves.isEmpty())
        result.problems.append(
            {Field::Output,
             (isRun ? Tr::tr("Each run gets its own output. The first has %1.")
                    : Tr::tr("The copy gets its own output: %1."))
                 .arg(moves.mid(0, maxMovesTold).join(u", ") + (moves.size() > maxMovesTold ? u", …"_s : QString())),
             Problem::Warning});
    return result;
}

} // namespace gpuperch
