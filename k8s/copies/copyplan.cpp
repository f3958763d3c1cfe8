#include "k8s/copies/copyplan.h"

#include "k8s/api/objects.h"
#include "k8s/copies/original.h"
#include "k8s/kinds/podsets.h"
#include "k8s/labels.h"
#include "k8s/submit/services.h"
#include "models/submit/copies.h"
#include "models/submit/logdir.h"
#include "models/submit/pathmentions.h"
#include "models/submit/sweepvalues.h"

#include <QRegularExpression>

namespace gpuperch::k8s {

namespace {

// Otherwise the copy's workers would join the original's.
void renameOwnPods(JobSpec &spec, const QString &original)
{
    const QRegularExpression pod(uR"((?<![\w./-])%1(?=(-(worker|master|chief|ps|evaluator))?-\d+[.:]))"_s.arg(
        QRegularExpression::escape(original)));
    const auto peersOf = [](const QString &job) { return u'.' + serviceName(job + "-peers"_L1); };
    for (QString *text : textsOf(spec).sliced(logDirText + 1)) {
        const QString renamed = QString(*text).replace(pod, spec.name).replace(peersOf(original), peersOf(spec.name));
        // A file such as "run-0.csv" is no pod.
        if (!isDataFile(*text) && !isModelFile(*text) && !isCodeFile(*text))
            *text = renamed;
    }
}

QJsonObject withoutDevices(QJsonObject amounts)
{
    for (const QString &name : amounts.keys()) {
        if (name != u"cpu" && name != u"memory" && name != u"ephemeral-storage")
            amounts.remove(name);
    }
    return amounts;
}

} // namespace

OwnOutput separatedFromOthers(const JobSpec &spec, const ClusterFacts &facts)
{
    if (!spec.origin)
        return withOwnOutput(spec, {}, facts);
    const Original original(*spec.origin);
    const JobSpec asRead = original.spec();
    OwnOutput result = withOwnOutput(spec, original.storage(), facts);
    if (!asRead.name.isEmpty())
        renameOwnPods(result.spec, asRead.name);
    result.problems += followChangedValues(result.spec, asRead);
    return result;
}

void markSubmission(QJsonObject &workload, const JobSpec &spec)
{
    const auto write = [&workload](const char *path, const QList<std::pair<QLatin1StringView, QString>> &marks) {
        QJsonObject map = objectAt(workload, path);
        for (const auto &[key, value] : marks)
            map.insert(key, value.isEmpty() ? QJsonValue(QJsonValue::Undefined) : value);
        setAt(workload, path, map);
    };
    write("metadata.labels", {{label::sweep, spec.sweepName}});
    write("metadata.annotations", {{annotation::stamp, spec.stamp},
                                   {annotation::sweepMark, spec.sweepMark},
                                   {annotation::numbered, hasNumberOfOurs(spec) ? u"true"_s : QString()},
                                   {annotation::reads, spec.reads.join(u'\n')},
                                   {annotation::writes, spec.writes.join(u'\n')}});
}

// In the job's own image and as its own user. A working directory that the runtime made would belong to root.
void addFolderMaker(QJsonObject &workload, const JobSpec &spec)
{
    editTemplates(workload, [&spec](QJsonObject &pod) {
        const QJsonObject main = mainContainerIn(pod);
        QStringList folders = spec.newFolders;
        folders.removeIf([mounts = objectsAt(main, "volumeMounts")](const QString &folder) {
            return std::ranges::none_of(mounts, [&folder](const QJsonObject &mount) {
                return isWithin(folder, textAt(mount, "mountPath")) && !mount["readOnly"_L1].toBool();
            });
        });
        if (folders.isEmpty())
            return;
        QJsonObject maker = picked(main, {"image"_L1, "imagePullPolicy"_L1, "volumeMounts"_L1, "securityContext"_L1});
        // A mount's subPathExpr may need the variables.
        if (std::ranges::any_of(objectsAt(main, "volumeMounts"),
                                [](const QJsonObject &mount) { return mount.contains("subPathExpr"_L1); }))
            overlay(maker, picked(main, {"env"_L1, "envFrom"_L1}));
        overlay(maker, compact({{u"name"_s, folderMakerName},
                                {u"command"_s, containerWords(QStringList{u"mkdir"_s, u"-p"_s} + folders)},
                                {u"resources"_s,
                                 compact({{u"requests"_s, withoutDevices(objectAt(main, "resources.requests"))},
                                          {u"limits"_s, withoutDevices(objectAt(main, "resources.limits"))}})}}));
        appendAt(pod, "spec.initContainers", {maker});
    });
}

} // namespace gpuperch::k8s
