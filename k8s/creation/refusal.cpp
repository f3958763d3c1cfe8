#include "k8s/creation/refusal.h"

#include "base/quantity.h"
#include "k8s/manifests/manifests.h"

#include <QHash>
#include <QRegularExpression>

namespace gpuperch::k8s {
namespace {

struct QuotaRefusal
{
    QString quota;
    QString resource; ///< One that the pod asks more of than the whole quota allows; empty if there is none.
    QString requested;
    QString limit;
};

QHash<QString, QString> amountsIn(const QString &list)
{
    QHash<QString, QString> amounts;
    for (const QString &pair : list.split(u','))
        amounts.insert(pair.section(u'=', 0, 0), pair.section(u'=', 1));
    return amounts;
}

std::optional<QuotaRefusal> quotaRefusal(const QString &said)
{
    static const QRegularExpression pattern(uR"(exceeded quota: (\S+), requested: (\S+), used: \S+, limited: (\S+))"_s);
    const QRegularExpressionMatch match = pattern.match(said);
    if (!match.hasMatch())
        return std::nullopt;
    const QHash<QString, QString> requests = amountsIn(match.captured(2));
    const QHash<QString, QString> limits = amountsIn(match.captured(3));
    for (const auto [resource, requested] : requests.asKeyValueRange()) {
        if (Quantity::parse(requested) > Quantity::parse(limits[resource]))
            return QuotaRefusal{match.captured(1), resource, requested, limits[resource]};
    }
    return QuotaRefusal{match.captured(1)};
}

bool isDeniedByRole(const Error &error)
{
    return error.kind == Error::Forbidden && error.message.contains("cannot create resource"_L1);
}

Field fieldMentionedIn(const QString &text)
{
    const std::initializer_list<std::pair<QLatin1StringView, Field>> mentions{
        {"hostPath"_L1, Field::Volumes},
        {"storage"_L1, Field::Volumes},
        {"/gpu"_L1, Field::Gpus},
        {"limits.cpu"_L1, Field::CpuLimit},
        {"limits.memory"_L1, Field::MemoryLimit},
        {"memory"_L1, Field::Memory},
        {"cpu"_L1, Field::Cpu},
        {"runAs"_L1, Field::User},
    };
    const auto *found =
        std::ranges::find_if(mentions, [&text](const auto &entry) { return text.contains(entry.first); });
    return found == mentions.end() ? Field::None : found->second;
}

} // namespace

Error explainRefusal(const Json &object, const Error &error)
{
    const QString kind = textAt(object, "kind");
    const QString name = textAt(object, "metadata.name");
    const QString nameSpace = textAt(object, "metadata.namespace");
    const auto explained = [&error](Field field, const QString &message) {
        return Error{error.kind, message, {}, error.httpStatus, field};
    };

    if (error.kind == Error::Unreachable || error.kind == Error::Unauthorized || error.kind == Error::BadInput)
        return error;
    if (error.kind == Error::Taken && isJobRow(object))
        return explained(
            Field::Name,
            Tr::tr("A job %1 already exists in %2. Choose another name, or delete that job.").arg(name, nameSpace));
    if (error.kind == Error::Taken) {
        return explained(kind == u"PersistentVolumeClaim" ? Field::Volumes : Field::Name,
                         Tr::tr("A %1 named %2 already exists in %3. Choose another name.").arg(kind, name, nameSpace));
    }
    if (isDeniedByRole(error)) {
        return explained(
            Field::None,
            Tr::tr("You may not create a %1 in %2. Choose another namespace, or ask an admin for that right.")
                .arg(kind, nameSpace));
    }
    if (const auto quota = quotaRefusal(error.message); quota && !quota->resource.isEmpty()) {
        return explained(
            fieldMentionedIn(quota->resource),
            Tr::tr("The quota %1 allows %2 of %3 in all, and this needs %4. Ask for less, or have the quota raised.")
                .arg(quota->quota, quota->limit, quota->resource, quota->requested));
    }
    // What precedes the marker only names the object.
    const QString cause =
        error.message.contains("is forbidden: "_L1) ? error.message.section("is forbidden: "_L1, 1) : error.message;
    return explained(fieldMentionedIn(cause), Tr::tr("The cluster refuses the %1: %2").arg(kind, cause));
}

std::optional<QString> dryRunWarning(const Error &error)
{
    if (isDeniedByRole(error))
        return Tr::tr("You may not create pods yourself, so quotas and policies could not be checked in advance.");
    if (const auto quota = quotaRefusal(error.message); quota && quota->resource.isEmpty())
        return Tr::tr("The quota %1 is used up for now, so the job will wait for room.").arg(quota->quota);
    return std::nullopt;
}

} // namespace gpuperch::k8s
