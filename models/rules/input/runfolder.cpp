#include "models/rules/input/runfolder.h"

#include "base/text.h"

#include <QDir>
#include <QRegularExpression>

namespace gpuperch {

qsizetype runVolumeIndex(const JobSpec &spec)
{
    const auto found = std::ranges::find_if(spec.volumes, [](const Volume &volume) {
        return volume.isLasting() && !volume.readOnly && volume.mountPath.startsWith(u'/');
    });
    return found == spec.volumes.end() ? -1 : found - spec.volumes.begin();
}

QString runsFolderOf(const JobSpec &spec)
{
    const qsizetype index = runVolumeIndex(spec);
    return index < 0 ? QString() : QDir::cleanPath(spec.volumes[index].mountPath + "/runs"_L1);
}

QString runDirOf(const JobSpec &spec)
{
    if (spec.copied.sharesOutput && spec.sweepName.isEmpty() && !spec.code.originalRunDir.isEmpty())
        return spec.code.originalRunDir;
    const QString runs = runsFolderOf(spec);
    return runs.isEmpty() ? runs : QDir::cleanPath(runs + u'/' + spec.name + u'/' + spec.stamp);
}

QString storeFolderOf(const JobSpec &spec)
{
    return runsFolderOf(spec) + "/.store/"_L1 + spec.nameSpace;
}

QString runsFolderAround(const QString &runDir)
{
    return runDir.section(u'/', 0, -3);
}

bool isRunDir(const QString &path)
{
    static const QRegularExpression form(uR"(\A(/[^/]+)*/runs/[a-z0-9-]+/\d{8}-\d{6}-[0-9a-f]{6}\z)"_s);
    return path.contains(form) && QDir::cleanPath(path) == path;
}

} // namespace gpuperch
