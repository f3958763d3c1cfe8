#include "models/formats/flags/ownclaim.h"

#include "base/shellwords.h"
#include "models/formats/flags/submitflags.h"
#include "models/formats/flags/volumeflags.h"

namespace gpuperch {

namespace {

/// Removes the flags for which `isUnwanted` holds of the host path that they mount.
void removeHostPaths(QStringList &words, const std::function<bool(const Volume &)> &isUnwanted)
{
    for (qsizetype index = 0; index < words.size() && words[index] != u"--";) {
        const QString flag = words[index].section(u'=', 0, 0);
        const bool isJoined = flag != words[index];
        const Result<Volume> volume =
            parsePathVolume(isJoined ? words[index].section(u'=', 1) : words.value(index + 1));
        if ((flag == u"-v" || flag == u"--volume") && volume && volume->kind == Volume::HostPath && isUnwanted(*volume))
            words.remove(index, isJoined ? 1 : 2);
        else
            ++index;
    }
}

QString withOwnClaim(const QString &flags, const QString &claim, bool isForEveryJob)
{
    const Result<JobSpec> spec = specFromText(flags);
    if (!spec)
        return flags;
    QStringList words = splitShellWords(flags).value_or(ShellWords()).words;
    QString path;
    removeHostPaths(words, [&](const Volume &volume) {
        const bool isReplaced = path.isEmpty() && !volume.readOnly;
        if (isReplaced)
            path = volume.mountPath;
        return isReplaced || isForEveryJob;
    });
    const auto isOwn = [&claim](const Volume &volume) { return volume.isClaim() && volume.source == claim; };
    if (path.isEmpty() && (!isForEveryJob || std::ranges::any_of(spec->volumes, isOwn)))
        return isForEveryJob ? joinShellWords(words) : flags;
    // A new disk belongs to root. Kubernetes would give the group every file on any other claim too.
    if (spec->fsGroup.isEmpty() && std::ranges::none_of(spec->volumes, &Volume::isClaim))
        words = QStringList{u"--fs-group"_s, spec->group.isEmpty() ? u"1000"_s : spec->group} + words;
    return joinShellWords(volumeWords({Volume::Claim, claim, path.isEmpty() ? u"/gpuperch"_s : path}) + words);
}

} // namespace

QString templateWithOwnClaim(const QString &flags, const QString &claim)
{
    return withOwnClaim(flags, claim, false);
}

QString newJobWithOwnClaim(const QString &flags, const QString &claim)
{
    return withOwnClaim(flags.isEmpty() ? u"-g 1"_s : flags, claim, true);
}

} // namespace gpuperch
