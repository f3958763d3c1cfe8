#include "models/rules/input/logdir.h"

#include "base/text.h"
#include "models/domain/board.h"
#include "models/rules/input/runfolder.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QUuid>

namespace gpuperch {
namespace {

bool canHoldLogs(const JobSpec &spec, const Volume &volume)
{
    return volume.isLasting() && volume.mountPath.startsWith(u'/') && (!volume.readOnly || spec.isBoardItself());
}

QString suggestedLogDir(const JobSpec &spec)
{
    if (spec.isRun())
        return runDirOf(spec) + "/logs"_L1;
    QString suggestion;
    for (const Volume &volume : spec.volumes) {
        if (!canHoldLogs(spec, volume))
            continue;
        // A board by itself shows the logs of every job there, side by side.
        const QString run = spec.isBoardItself() ? QString() : spec.name + u'/' + spec.stamp;
        if (QDir::cleanPath(volume.mountPath).endsWith("logs"_L1))
            return QDir::cleanPath(volume.mountPath + u'/' + run);
        if (suggestion.isEmpty())
            suggestion = QDir::cleanPath(volume.mountPath + "/logs/"_L1 + run);
    }
    return suggestion;
}

QList<Fix> fixesFor(const JobSpec &spec, const QString &logDir)
{
    QList<Fix> fixes;
    // Spelt out, the default would be the same for the next submission.
    JobSpec unstamped = spec;
    unstamped.stamp.clear();
    if (const QString suggestion = suggestedLogDir(unstamped); !suggestion.isEmpty())
        fixes.append({Tr::tr("Use %1").arg(suggestion), [](JobSpec &fixed) { fixed.logDir.clear(); }});

    const QString mountPath = logDir.isEmpty() ? u"/logs"_s : logDir;
    const bool hidesNothing =
        mountPath.startsWith(u'/') && mountPath != u"/" && !isWithin(spec.workingDir, mountPath)
        && std::ranges::none_of(spec.volumes, [&mountPath](const Volume &volume) {
               return isWithin(volume.mountPath, mountPath) || isWithin(mountPath, volume.mountPath);
           });
    // A new volume is empty, so there would be nothing for a board by itself to show.
    if (hidesNothing && !spec.isBoardItself()) {
        fixes.append({Tr::tr("Add a volume at %1").arg(mountPath), [mountPath](JobSpec &fixed) {
                          fixed.volumes.append({.kind = Volume::NewClaim, .mountPath = mountPath, .size = u"10Gi"_s});
                      }});
    }
    return fixes;
}

QString placementFault(const JobSpec &spec, const QString &logDir)
{
    if (logDir.isEmpty())
        return Tr::tr("TensorBoard needs a volume for the logs, or they would be lost with the pod.");
    if (!logDir.startsWith(u'/'))
        return Tr::tr("%1 is relative, and there is no working directory. Set one, or give a full path.").arg(logDir);
    const qsizetype index = logVolumeIndex(spec);
    if (index >= 0 && !spec.volumes[index].isLasting())
        return Tr::tr("%1 is on a volume that only this pod has. Use a claim, a shared folder or an s3:// URL.")
            .arg(logDir);
    if (index < 0) {
        return Tr::tr("%1 is not on a volume. TensorBoard could not see it, and the logs would be lost with the pod.")
            .arg(logDir);
    }
    if (!canHoldLogs(spec, spec.volumes[index]))
        return Tr::tr("%1 is on a read-only volume, so the job could not write its logs.").arg(logDir);
    return {};
}

} // namespace

bool isWithin(const QString &path, const QString &folder)
{
    const QString cleanFolder = QDir::cleanPath(folder);
    return !folder.isEmpty() && !path.isEmpty()
           && (QDir::cleanPath(path) + u'/').startsWith(cleanFolder == u"/" ? cleanFolder : cleanFolder + u'/');
}

QString newStamp()
{
    return QDateTime::currentDateTimeUtc().toString(u"yyyyMMdd-HHmmss-")
           + QUuid::createUuid().toString(QUuid::Id128).first(6);
}

bool isStamp(const QString &text)
{
    static const QRegularExpression stamp(uR"(\A\d{8}-\d{6}-[0-9a-f]{6}\z)"_s);
    return stamp.match(text).hasMatch();
}

QString effectiveLogDir(const JobSpec &spec)
{
    if (spec.logDir.isEmpty())
        return suggestedLogDir(spec);
    if (spec.logDir.contains("://"_L1))
        return spec.logDir;
    const QString start = spec.isRun() ? runDirOf(spec) : spec.workingDir;
    const bool standsAlone = spec.logDir.startsWith(u'/') || start.isEmpty();
    return QDir::cleanPath(standsAlone ? spec.logDir : start + u'/' + spec.logDir);
}

qsizetype logVolumeIndex(const JobSpec &spec)
{
    const QString logDir = effectiveLogDir(spec);
    qsizetype innermost = -1;
    for (qsizetype index = 0; index < spec.volumes.size(); ++index) {
        const QString &mountPath = spec.volumes[index].mountPath;
        if (isWithin(logDir, mountPath) && (innermost < 0 || isWithin(mountPath, spec.volumes[innermost].mountPath)))
            innermost = index;
    }
    return innermost;
}

Problems checkLogDir(const JobSpec &spec)
{
    if (const QString fault = logDirTextFault(spec.logDir); !fault.isEmpty())
        return {{Field::LogDir, fault}};
    if (isBucketUrl(spec.logDir))
        return {};
    const QString logDir = effectiveLogDir(spec);
    if (const QString fault = placementFault(spec, logDir); !fault.isEmpty())
        return {{Field::LogDir, fault, Problem::Invalid, fixesFor(spec, logDir)}};
    return {};
}

} // namespace gpuperch
