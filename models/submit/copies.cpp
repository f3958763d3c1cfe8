#include "models/submit/copies.h"

#include "models/boards/bucket.h"
#include "models/submit/inputrules.h"
#include "models/submit/logdir.h"
#include "models/text.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

QString freshLogDirOf(const JobSpec &spec)
{
    const QString &given = spec.origin->logDir;
    const QString old = isStamp(given.section(u'/', -1)) ? given.section(u'/', 0, -2) : given;
    const QString stamp = spec.stamp.isEmpty() ? QString() : u'/' + spec.stamp;
    const QString folder = old.section(u'/', -1);
    const bool isWholeVolume = std::ranges::find(spec.volumes, old, &Volume::mountPath) != spec.volumes.end()
                               || (isBucketUrl(old) && old.count(u'/') < 3);
    if (isWholeVolume || folder.isEmpty())
        return (folder.isEmpty() ? old : old + u'/') + spec.name + stamp;
    return old.chopped(folder.size()) + (folder == spec.origin->name ? spec.name : folder + u'-' + spec.name) + stamp;
}

} // namespace

QString nameOfCopy(const QString &original, const QStringList &taken)
{
    // A longer number is more likely a date or a seed.
    static const QRegularExpression numbered(uR"(\A(.+)-([1-9]\d?)\z)"_s);
    const QRegularExpressionMatch match = numbered.match(original);
    const QString stem = toLabelName((match.hasMatch() ? match.captured(1) : original).left(58));
    for (int number = std::max(match.captured(2).toInt(), 1) + 1;; ++number) {
        if (const QString name = stem + u'-' + QString::number(number); !taken.contains(name))
            return name;
    }
}

JobSpec withLogDirMentionsMoved(const JobSpec &spec)
{
    if (!spec.origin || spec.origin->logDir.isEmpty() || !spec.hasBoard)
        return spec;
    return withLogDirMentionsMoved(spec, spec.origin->logDir);
}

JobSpec withLogDirMentionsMoved(JobSpec spec, const QString &from)
{
    // Programs and their settings stay where they are. So does all that is below a whole volume, such as data.
    const bool isWholeVolume = std::ranges::find(spec.volumes, from, &Volume::mountPath) != spec.volumes.end();
    const QString unless = isWholeVolume ? uR"((?!/\w))"_s : uR"((?!/\S*\.(py|sh|ipynb|ya?ml|json|toml)\b))"_s;
    const QRegularExpression mention(uR"((?<![\w./-])(?<!\bcd ))"_s + QRegularExpression::escape(from)
                                     + uR"((?![\w.-]))"_s + unless);
    // The new directory may be inside the old one, and a mention of it must not move again.
    const auto move = [&mention, from, to = effectiveLogDir(spec)](QString &text) {
        if (!isWithin(to, from) || !text.contains(to))
            text = text.split(mention).join(to);
    };
    std::ranges::for_each(spec.words, move);
    std::ranges::for_each(spec.environment, move, &Variable::value);
    return spec;
}

JobSpec withFreshLogDir(JobSpec spec)
{
    if (sharesLogDirWithOriginal(spec))
        spec.logDir = freshLogDirOf(spec);
    return spec;
}

JobSpec withLogDirFollowingName(const JobSpec &before, JobSpec after)
{
    if (after.origin && after.origin == before.origin && after.logDir == before.logDir
        && after.logDir == freshLogDirOf(before))
        after.logDir = freshLogDirOf(after);
    return after;
}

bool sharesLogDirWithOriginal(const JobSpec &spec)
{
    return spec.origin && spec.hasBoard && !spec.origin->logDir.isEmpty()
           && effectiveLogDir(spec) == spec.origin->logDir;
}

SubmitLine copyOf(JobSpec recalled, const QStringList &takenNames)
{
    recalled.name = nameOfCopy(recalled.name, takenNames);
    return {.spec = recalled, .wantsFreshLogs = true};
}

} // namespace gpuperch
