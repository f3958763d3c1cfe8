#include "models/results/runscan.h"

#include "base/filenames.h"
#include "base/shellwords.h"
#include "base/text.h"
#include "models/rules/input/runfolder.h"

namespace gpuperch {

namespace {

// Each line is "JOB/STAMP/.gpuperch/FILE:TEXT". A pattern would pass the limit on a command's length, where printf is
// built in.
constexpr auto scanScript = R"sh(
printf '%s\0' */*/.gpuperch/run.json */*/.gpuperch/attempts* | xargs -0 grep -sH -m 20000 '' --
printf '%s\0' */*/.gpuperch/output*.log | xargs -0 stat -c '%n:%Y' -- 2>/dev/null
printf '%s\0' */*/.gpuperch | xargs -0 stat -c '%n/owner:%u' -- 2>/dev/null | grep -v ":$(stat -c %u /proc/self/.)\$"
)sh";

constexpr auto sizeScript = R"sh(
printf '%s\0' */* "$store" | xargs -0 du -sk -- 2>/dev/null | while read -r size path; do printf '%s/.gpuperch/size:%s\n' "$path" "$size"; done
)sh";

using FolderTexts = QMap<QString, QByteArray>;

QMap<QString, FolderTexts> textsByFolder(const QByteArray &lines)
{
    QMap<QString, FolderTexts> folders;
    for (const QByteArray &line : lines.split('\n')) {
        const qsizetype colon = line.indexOf(':');
        const QString path = QString::fromLatin1(line.left(std::max<qsizetype>(colon, 0)));
        if (path.count(u'/') == 3)
            folders[path.section(u'/', 0, 1)][path.section(u'/', 3)] += line.sliced(colon + 1) + '\n';
    }
    return folders;
}

std::optional<qint64> sizeIn(const FolderTexts &texts)
{
    const auto size = texts.find(u"size"_s);
    return size == texts.end() ? std::nullopt : std::optional(qint64{size->trimmed().toUInt()} * 1024);
}

RunTimes timesIn(const FolderTexts &texts)
{
    constexpr auto prefix = "attempts"_L1;
    QList<AttemptsFile> files;
    for (const auto [name, text] : texts.asKeyValueRange()) {
        if (const QString suffix = name.mid(prefix.size()); name.startsWith(prefix))
            files.append(
                {suffix.mid(1), text, qint64{texts.value("output"_L1 + suffix + ".log"_L1).trimmed().toUInt()}});
    }
    return runTimesFrom(files);
}

} // namespace

Result<RunScan> scanRuns(RemoteShell &shell, const QString &runsFolder, const QString &nameSpace, bool measuresSizes)
{
    const QByteArray folder = shellWord(bytesOfFileName(runsFolder));
    const QString store = ".store/"_L1 + nameSpace;
    const QByteArray script = "[ -e " + folder + " ] || return 0\ncd " + folder + " && ls >/dev/null || return\nstore="
                              + shellWord(store.toUtf8()) + scanScript + (measuresSizes ? sizeScript : "") + ":";
    return shell.ask(script).map([&](const QByteArray &lines) {
        const QMap<QString, FolderTexts> folders = textsByFolder(lines);
        RunScan scan{.storeBytes = sizeIn(folders.value(store))};
        for (const auto [path, texts] : folders.asKeyValueRange()) {
            Run run{
                .folder = runsFolder + u'/' + path, .hasFolder = true, .times = timesIn(texts), .bytes = sizeIn(texts)};
            // Only its owner may be able to remove it. Root is no choice where the usual user is another.
            if (const uint owner = texts.value(u"owner"_s).trimmed().toUInt(); owner > 0)
                run.place.user = QString::number(owner);
            if (!isRunDir(run.folder) || !texts.contains(u"run.json"_s))
                continue;
            const Result<RunRecord> record = runRecordFrom(texts.value(u"run.json"_s));
            run.record = record.value_or(RunRecord{.nameSpace = nameSpace});
            // The folder's name is known to be a job's, and the file could say anything.
            run.record.name = path.section(u'/', 0, 0);
            run.trouble = record ? QString() : Tr::tr("Its run.json cannot be read. %1").arg(record.error().message);
            if (run.record.nameSpace == nameSpace)
                scan.runs.append(run);
        }
        return scan;
    });
}

} // namespace gpuperch
