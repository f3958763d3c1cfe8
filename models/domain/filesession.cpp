#include "models/domain/filesession.h"

#include "base/filenames.h"

#include <QLocale>

namespace gpuperch {
FilePlace FilePlace::of(const JobRef &job, const QString &path, Purpose purpose)
{
    return {Job, job.nameSpace, job.name, path, purpose, job.kind};
}

FilePlace FilePlace::ofRuns(const JobSpec &run, Purpose purpose)
{
    return {.kind = RunVolume, .nameSpace = run.nameSpace, .purpose = purpose, .run = std::make_shared<JobSpec>(run)};
}

QString TransferProgress::text() const
{
    return Tr::tr("%1 of about %2")
        .arg(QLocale().formattedDataSize(bytes), QLocale().formattedDataSize(std::max(bytes, expectedBytes)));
}

void TransferReport::add(const TransferReport &other)
{
    files += other.files;
    bytes += other.bytes;
    skipped += other.skipped;
    reasons += other.reasons;
    reasons.removeDuplicates();
    isOpenToAll |= other.isOpenToAll;
}

QString TransferReport::text() const
{
    const QString count = files == 1 ? Tr::tr("1 file") : Tr::tr("%1 files").arg(files);
    const QString copied = Tr::tr("Copied %1, %2.").arg(count, QLocale().formattedDataSize(bytes));
    return isOpenToAll ? Tr::tr("%1 No job uses this claim yet, so the copy is writable for any user.").arg(copied)
                       : copied;
}

QString TransferReport::omissionText() const
{
    return Tr::tr("Left out: %1. %2").arg(oneLine(skipped.join(u", "), 300), reasons.join(u' '));
}

Result<void> checkClaimPath(const QString &path)
{
    int depth = 0;
    for (const QString &part : path.split(u'/', Qt::SkipEmptyParts)) {
        depth += part == u".." ? -1 : part == u"." ? 0 : 1;
        if (depth < 0)
            return badInput(
                Tr::tr("%1 leads out of the claim. Paths on a claim start at its root.").arg(shownFileName(path)));
    }
    return {};
}

} // namespace gpuperch
