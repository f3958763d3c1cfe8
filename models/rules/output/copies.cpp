#include "models/rules/output/copies.h"

#include "base/text.h"
#include "models/domain/names.h"
#include "models/rules/input/logdir.h"
#include "models/rules/output/pathmentions.h"

#include <QRegularExpression>

namespace gpuperch {

QString nameOfCopy(const QString &original, bool isNumbered, const QStringList &taken)
{
    static const QRegularExpression numbered(uR"(\A(.+)-(\d{1,4})\z)"_s);
    static const QRegularExpression endsInValue(uR"((\A|-)\d[^-]*\z)"_s);
    const QRegularExpressionMatch match = numbered.match(original);
    const bool goesOn = match.hasMatch() && (isNumbered || match.captured(1).endsWith("-copy"_L1));
    QString stem = toLabelName((goesOn ? match.captured(1) : original).left(58));
    // Even a further number would misname it, since a sweep spells the value 1.2 as "1-2".
    if (stem.contains(endsInValue)) {
        stem = toLabelName(stem.left(53)) + "-copy"_L1;
        if (!taken.contains(stem))
            return stem;
    }
    for (int number = goesOn ? match.captured(2).toInt() + 1 : 2;; ++number) {
        if (const QString name = stem + u'-' + QString::number(number); !taken.contains(name))
            return name;
    }
}

QStringList namesInUse(const QList<JobPtr> &jobs, const ClusterFacts &facts)
{
    static const QRegularExpression madeForJob(uR"(\Apvc-(.+)-\d+\z)"_s);
    QStringList names;
    for (const ClaimFacts &claim : facts.claims.value_or(QList<ClaimFacts>()))
        names.append(madeForJob.match(claim.name).captured(1));
    for (const JobPtr &job : jobs) {
        if (job->progress.reason == Reason::Incomplete)
            names.removeAll(job->name);
        else
            names << job->name << job->sweep;
    }
    return names;
}

JobSpec asCopy(JobSpec source)
{
    source.sweepMark.clear();
    source.copied = {.name = source.origin && !source.origin->name.isEmpty() ? source.origin->name : source.name};
    for (const PathMention &mention : pathMentionsIn(source))
        (mention.isWritten() ? source.copied.paths : source.copied.otherPaths).append(mention.path);
    std::ranges::transform(source.volumes, std::back_inserter(source.copied.otherPaths), &Volume::mountPath);

    // A directory that was only noted on the original stays in view, since the program cannot be told of another.
    const bool isUntold =
        source.origin && source.origin->logDir.isEmpty() && source.origin->text.contains(source.logDir);
    if (source.hasBoard && !source.isBoardItself() && !isUntold)
        source.copied.logDir = std::exchange(source.logDir, {});
    return source;
}

bool hasNumberOfOurs(const JobSpec &spec)
{
    return spec.name == spec.copied.numberedName && !spec.name.isEmpty() && spec.name.back().isDigit();
}

} // namespace gpuperch
