#include "k8s/jobs/gputime.h"

#include "k8s/api/objects.h"
#include "k8s/diagnosis/statusrules.h"
#include "k8s/labels.h"
#include "models/capacity/usagereport.h"

#include <QJsonDocument>

namespace gpuperch::k8s {
namespace {

// Keeps the annotation near 10 KiB, of the 256 that an object may have.
constexpr qsizetype maxRecordedSpells = 300;

// A copy of the job may carry the annotation, but did not use the time.
QJsonObject ownTimeRecord(const QString &annotation, const QString &uid)
{
    const QJsonObject record =
        annotation.isEmpty() ? QJsonObject() : QJsonDocument::fromJson(annotation.toUtf8()).object();
    return record[u"uid"] == uid ? record : QJsonObject();
}

// The oldest are joined into one of the same GPU time.
QList<GpuSpell> fewEnough(QList<GpuSpell> spells)
{
    std::ranges::sort(spells, {}, &GpuSpell::from);
    const auto gpuSeconds = [](const GpuSpell &spell) {
        return spell.gpus * static_cast<double>(spell.to - spell.from);
    };
    while (spells.size() > maxRecordedSpells) {
        const GpuSpell oldest = spells.takeFirst();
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

    const QJsonObject record = ownTimeRecord(annotation.string(), metadata["uid"].string());
    for (const QJsonValue spell : record[u"spells"].toArray()) {
        const GpuSpell read{spell[0].toInteger(), spell[1].toInteger(), spell[2].toDouble()};
        if (read.from > 0 && read.from < read.to && read.gpus > 0)
            past.spells.append(read);
    }
    // Each suspension and each resumption raises the generation. A job that is created suspended, as in a queue, has
    // had none when it starts at generation 2. A suspension in the metadata leaves no such trace.
    const bool isInSpec = kind.suspendPath && std::string_view(kind.suspendPath).starts_with("spec.");
    const qint64 suspensions =
        (isInSpec ? (metadata["generation"].integer(1) - (isSuspended ? 0 : 1)) / 2 : isSuspended);
    if (suspensions > record[u"suspensions"].toInteger())
        past.unrecordedTo =
            condition.exists() ? condition["lastTransitionTime"].time() : std::numeric_limits<qint64>::max();
    return past;
}

QString gpuTimeRecord(const QJsonObject &job, const Job &row, qint64 now)
{
    const QString uid = textAt(job, "metadata.uid");
    QJsonArray spells;
    for (const GpuSpell &spell : fewEnough(spellsOf(row, now)))
        spells.append(QJsonArray{spell.from, spell.to, spell.gpus});
    const qint64 earlier = ownTimeRecord(annotationOf(job, annotation::gpuTime), uid).value(u"suspensions").toInteger();
    const QJsonObject record{{u"uid"_s, uid}, {u"suspensions"_s, earlier + 1}, {u"spells"_s, spells}};
    return QString::fromUtf8(QJsonDocument(record).toJson(QJsonDocument::Compact));
}

} // namespace gpuperch::k8s
