#include "k8s/objects/gputime.h"

#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/statusrules.h"
#include "models/rules/capacity/usagereport.h"

namespace gpuperch::k8s {
namespace {

// Keeps the annotation near 10 KiB, of the 256 that an object may have.
constexpr qsizetype maxRecordedSpells = 300;

// A copy of the job may carry the annotation, but did not use the time.
Json ownTimeRecord(const QString &annotation, const QString &uid)
{
    const Json record = annotation.isEmpty() ? Json::object() : asObject(parseJson(annotation.toUtf8()));
    return valueAt(record, "uid") == uid ? record : Json::object();
}

// The oldest are joined into one of the same GPU time.
QList<GpuInterval> fewEnough(QList<GpuInterval> spells)
{
    std::ranges::sort(spells, {}, &GpuInterval::from);
    const auto gpuSeconds = [](const GpuInterval &spell) {
        return spell.gpus * static_cast<double>(spell.to - spell.from);
    };
    while (spells.size() > maxRecordedSpells) {
        const GpuInterval oldest = spells.takeFirst();
        const qint64 to = std::max(oldest.to, spells.first().to);
        spells.first() = {oldest.from, to,
                          (gpuSeconds(oldest) + gpuSeconds(spells.first())) / static_cast<double>(to - oldest.from)};
    }
    return spells;
}

} // namespace

PastUse pastUseOf(const JsonView &job, const WorkloadKind &kind)
{
    const JsonView metadata = job["metadata"];
    PastUse past{.startedAt = job["status"]["startTime"].time()};
    const JsonView annotation = metadata["annotations"].at(annotation::gpuTime);
    const JsonView flag = kind.suspendPath ? job.below(kind.suspendPath) : JsonView();
    const bool isSuspended = flag.boolean() || !flag.utf8().empty();
    const JsonView condition = conditionOf(job, "Suspended", isSuspended ? "True" : "False");
    if (!annotation.exists() && !condition.exists() && !isSuspended)
        return past;

    const Json record = ownTimeRecord(annotation.string(), metadata["uid"].string());
    for (const Json &spell : arrayAt(record, "spells")) {
        const GpuInterval read{asInteger(valueAt(spell, "0")), asInteger(valueAt(spell, "1")),
                               asDouble(valueAt(spell, "2"))};
        if (read.from > 0 && read.from < read.to && read.gpus > 0)
            past.spells.append(read);
    }
    // Each suspension and each resumption raises the generation. A job that is created suspended, as in a queue, has
    // had none when it starts at generation 2. A suspension in the metadata leaves no such trace.
    const bool isInSpec = kind.suspendPath && std::string_view(kind.suspendPath).starts_with("spec.");
    const qint64 suspensions =
        (isInSpec ? (metadata["generation"].integer(1) - (isSuspended ? 0 : 1)) / 2 : isSuspended);
    if (suspensions > asInteger(valueAt(record, "suspensions")))
        past.unrecordedTo =
            condition.exists() ? condition["lastTransitionTime"].time() : std::numeric_limits<qint64>::max();
    return past;
}

QString gpuTimeRecord(const Json &job, const Job &row, qint64 now)
{
    const QString uid = textAt(job, "metadata.uid");
    JsonArray spells;
    for (const GpuInterval &spell : fewEnough(spellsOf(row, now)))
        spells.push_back(JsonArray{spell.from, spell.to, spell.gpus});
    const qint64 earlier =
        asInteger(valueAt(ownTimeRecord(annotationOf(job, annotation::gpuTime), uid), "suspensions"));
    const Json record{{"uid", uid}, {"suspensions", earlier + 1}, {"spells", spells}};
    return QString::fromUtf8(jsonBytes(record));
}

} // namespace gpuperch::k8s
