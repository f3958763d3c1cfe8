#include "models/code/codememory.h"

#include "base/json.h"
#include "base/shellwords.h"
#include "base/text.h"
#include "models/formats/flags/submitflags.h"
#include "models/formats/flags/volumeflags.h"
#include "models/rules/input/runfolder.h"
#include "models/storage/userdata.h"
#include "platform/wholefiles.h"

#include <QDir>
#include <QFile>

namespace gpuperch {

namespace {

QString memoryPath(QLatin1StringView kind, const QString &key)
{
    return userCacheFolder() + "/code/"_L1 + kind + "-1-"_L1 + QString::fromLatin1(digestOf(key.toUtf8()));
}

QByteArray recalledBytes(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

Code rememberedSourceOf(const QString &hash)
{
    const Json source = parseJson(recalledBytes(memoryPath("source"_L1, hash)));
    return {textAt(source, "folder"), asTexts(valueAt(source, "includes"))};
}

JobSpec withRememberedSource(JobSpec spec)
{
    const Code source = spec.isRun() ? rememberedSourceOf(spec.code.hash) : Code();
    spec.code.folder = source.folder;
    spec.code.includes = source.includes;
    return spec;
}

void rememberSource(const Code &code)
{
    const QByteArray source = jsonBytes({{"folder", code.folder}, {"includes", jsonArrayOf(code.includes)}});
    std::ignore = writePrivateFile(memoryPath("source"_L1, code.hash), source);
}

CodeManifest rememberedBase(const QString &key)
{
    return manifestFrom(recalledBytes(memoryPath("base"_L1, key)));
}

void rememberBase(const QString &key, const CodeManifest &base)
{
    std::ignore = writePrivateFile(memoryPath("base"_L1, key), manifestText(base));
}

QList<JobSpec> rememberedRunVolumes(const QString &context, const QString &nameSpace)
{
    QList<JobSpec> specs;
    const Json volumes = parseJson(recalledBytes(memoryPath("volumes"_L1, context + u'\n' + nameSpace)));
    for (const QString &flags : keysOf(volumes)) {
        if (const Result<JobSpec> spec = specFromText(flags); spec && runVolumeIndex(*spec) >= 0)
            specs.append({.nameSpace = nameSpace, .volumes = spec->volumes, .user = asText(memberOf(volumes, flags))});
    }
    return specs;
}

void rememberRunVolume(const QString &context, const JobSpec &run, bool isInUse)
{
    const QString path = memoryPath("volumes"_L1, context + u'\n' + run.nameSpace);
    const Json before = asObject(parseJson(recalledBytes(path)));
    Json volumes = before;
    setMember(volumes, joinShellWords(volumeWords(run.volumes.value(runVolumeIndex(run)))),
              isInUse ? Json(run.user) : Json());
    if (volumes != before)
        std::ignore = writePrivateFile(path, jsonBytes(volumes));
}

} // namespace gpuperch
