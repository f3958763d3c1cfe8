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
    const QString &old = spec.origin->logDir;
    const QString folder = old.section(u'/', -1);
    const bool isWholeVolume = std::ranges::find(spec.volumes, old, &Volume::mountPath) != spec.volumes.end()
                               || (isBucketUrl(old) && old.count(u'/') < 3);
    if (isWholeVolume || folder.isEmpty())
        return (folder.isEmpty() ? old : old + u'/') + spec.name;
    return old.chopped(folder.size()) + (folder == spec.origin->name ? spec.name : folder + u'-' + spec.name);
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

JobSpec withLogDirMoved(JobSpec spec, const QString &from, const QString &to)
{
    const QRegularExpression mention(uR"((?<![\w./-]))"_s + QRegularExpression::escape(from) + uR"((?![\w.-]))"_s);
    const auto move = [&](QString &text) { text = from.isEmpty() ? text : text.split(mention).join(to); };
    // A whole volume is likely to hold more than the logs, so a path below it is left alone.
    const bool isWholeVolume = std::ranges::find(spec.volumes, from, &Volume::mountPath) != spec.volumes.end();
    const auto moveIfLogs = [&](QString &text) {
        if (!isWholeVolume || !text.contains(from + u'/'))
            move(text);
    };
    const auto mentions = std::pair(spec.words, spec.environment);
    std::ranges::for_each(spec.words, moveIfLogs);
    std::ranges::for_each(spec.environment, moveIfLogs, &Variable::value);

    // Left empty, it follows the name.
    spec.logDir.clear();
    if (effectiveLogDir(spec) != to || mentions != std::pair(spec.words, spec.environment))
        spec.logDir = to;
    return spec;
}

JobSpec withFreshLogDir(const JobSpec &spec)
{
    return sharesLogDirWithOriginal(spec) ? withLogDirMoved(spec, spec.origin->logDir, freshLogDirOf(spec)) : spec;
}

JobSpec withOriginalLogDir(const JobSpec &spec)
{
    JobSpec same = withLogDirMoved(spec, effectiveLogDir(spec), spec.origin->logDir);
    same.logDir = spec.origin->logDir;
    return same;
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
