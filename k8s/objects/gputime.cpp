#include "k8s/objects/gputime.h"

#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/statusrules.h"
#include "models/rules/capacity/spells.h"

namespace gpuperch::k8s {
namespace {

// A copy of the job may carry the annotation, but did not use the time.
Json ownTimeRecord(const QString &annotation, const QString &uid)
{
    const Json record = annotation.isEmpty() ? Json::object() : asObject(parseJson(annotation.toUtf8()));
    return valueAt(record, "uid") == uid ? record : Json::object();
}

// The oldest are joined into one of the same GPU time.
QList<GpuInterval> fewEnough(QList<GpuInterval> intervals)
{
    std::ranges::sort(intervals, {}, &GpuInterval::from);
    const auto gpuSeconds = [](const GpuInterval &interval) {
        return interval.gpus * static_cast<double>(interval.to - interval.from);
    };
    while (intervals.size() > maxRecordedIntervals) {
        const GpuInterval oldest = intervals.takeFirst();
        const qint64 to = std::max(oldest.to, intervals.first().to);
        intervals.first() = {oldest.from, to,
                             (gpuSeconds(oldest) + gpuSeconds(intervals.first()))
                                 / static_cast<double>(to - oldest.from)};
    }
    return intervals;
}

} // namespace

PastUse pastUseOf(const JsonView &job, const WorkloadKind &kind)
{
    const JsonView metadata = job["metadata"];
    PastUse past{.startedAt = job["status"]["startTime"].time(),
                 .wasInterrupted = job["status"]["failed"].integer() > 0};
    const JsonView annotation = metadata["annotations"].at(annotation::gpuTime);
    const JsonView flag = kind.suspendPath ? job.below(kind.suspendPath) : JsonView();
    const bool isSuspended = flag.boolean() || !flag.utf8().empty();
    const JsonView condition = conditionOf(job, "Suspended", isSuspended ? "True" : "False");
    if (!annotation.exists() && !condition.exists() && !isSuspended)
        return past;

    const Json record = ownTimeRecord(annotation.string(), metadata["uid"].string());
    for (const Json &interval : arrayAt(record, "spells")) {
        const GpuInterval read{asInteger(valueAt(interval, "0")), asInteger(valueAt(interval, "1")),
                               asDouble(valueAt(interval, "2"))};
        if (read.from > 0 && read.from < read.to && read.gpus > 0)
            past.intervals.append(read);
    }
    // Each suspension and each resumption raises the generation. A job that is created suspended, as in a queue, has
    // had none when it starts at generation 2. A suspension in the metadata leaves no such trace.
    const bool isInSpec = kind.suspendPath && std::string_view(kind.suspendPath).starts_with("spec.");
    const qint64 suspensions =
        (isInSpec ? (metadata["generation"].integer(1) - (isSuspended ? 0 : 1)) / 2 : isSuspended);
    past.wasInterrupted |= suspensions > 0 || annotation.exists();
    if (suspensions > asInteger(valueAt(record, "suspensions")))
        past.unrecordedTo =
            condition.exists() ? condition["lastTransitionTime"].time() : std::numeric_limits<qint64>::max();
    return past;
}

QString gpuTimeRecord(const Json &job, const Job &row, qint64 now)
{
    const QString uid = textAt(job, "metadata.uid");
    JsonArray intervals;
    for (const GpuInterval &interval : fewEnough(spellsOf(row, now)))
        intervals.push_back(JsonArray{interval.from, interval.to, interval.gpus});
    const qint64 earlier =
        asInteger(valueAt(ownTimeRecord(annotationOf(job, annotation::gpuTime), uid), "suspensions"));
    const Json record{{"uid", uid}, {"suspensions", earlier + 1}, {"spells", intervals}};
    return QString::fromUtf8(jsonBytes(record));
}

} // namespace gpuperch::k8s
