#include "k8s/volumes/claimrows.h"

#include "k8s/manifests/facts.h"
#include "k8s/objects/labels.h"

#include <QHash>

namespace gpuperch::k8s {
namespace {

QHash<QString, QStringList> namesByClaim(const std::vector<const ClaimUserRecord *> &users, bool needsNode)
{
    QHash<QString, QStringList> names;
    for (const ClaimUserRecord *user : users) {
        for (const QString &claim : user->hasNode || !needsNode ? user->claims : QStringList())
            names[claim].append(user->name);
    }
    for (QStringList &list : names) {
        list.sort();
        list.removeDuplicates();
    }
    return names;
}

void explainPending(const ClaimRecord &claim, const ClaimSnapshot &now, Claim &row)
{
    const BindingRecord *latest = nullptr;
    for (const BindingRecord *event : now.events) {
        if (event->subject == claim.uid && (!latest || event->lastSeenAt > latest->lastSeenAt))
            latest = event;
    }
    const auto isLateClass = [&row](const BindingRecord *each) {
        return each->subject == row.storageClass && each->waitsForPod;
    };
    if (!claim.hasNode && ((latest && latest->waitsForPod) || std::ranges::any_of(now.classes, isLateClass))) {
        row.state = Claim::Waiting;
        row.message = Tr::tr("Its storage is created when a job first uses it.");
    } else {
        row.message = latest && !latest->warning.isEmpty() ? latest->warning : Tr::tr("Its storage is being made.");
    }
}

} // namespace

ClaimRecord ClaimRecord::decode(const JsonView &claim)
{
    const JsonView metadata = claim["metadata"];
    const JsonView capacity = claim["status"]["capacity"]["storage"];
    const std::string_view phase = claim["status"]["phase"].utf8();
    Claim row{.id = metadata["uid"].string(),
              .name = metadata["name"].string(),
              .nameSpace = metadata["namespace"].string(),
              .storageClass = claim["spec"]["storageClassName"].string(),
              .size = (capacity.exists() ? capacity : claim["spec"]["resources"]["requests"]["storage"]).string(),
              .access = accessModeIn(claim["spec"]["accessModes"].strings()),
              .state = phase == "Bound"  ? Claim::Bound
                       : phase == "Lost" ? Claim::Lost
                                         : Claim::Pending,
              .createdAt = metadata["creationTimestamp"].time()};
    if (metadata["deletionTimestamp"].exists())
        row.state = Claim::Deleting;
    return {row.id, row, metadata["annotations"]["volume.kubernetes.io/selected-node"].exists()};
}

ClaimUserRecord ClaimUserRecord::decode(const JsonView &object)
{
    const JsonView metadata = object["metadata"];
    const JsonView labels = metadata["labels"];
    const JsonView podSpec =
        object["spec"]["containers"].exists() ? object["spec"] : object["spec"]["template"]["spec"];
    ClaimUserRecord record{.uid = metadata["uid"].string(), .hasNode = podSpec["nodeName"].exists()};
    for (const JsonView &name : {metadata["name"], labels["job-name"], labels.at(label::group)})
        record.name = name.exists() ? name.string() : record.name;
    if (const JsonView job = labels.at(label::viewerOf); job.exists())
        record.name = Tr::tr("the TensorBoard of %1").arg(job.string());
    for (const JsonView &volume : podSpec["volumes"].items()) {
        if (const JsonView claim = volume["persistentVolumeClaim"]["claimName"]; claim.exists())
            record.claims.append(metadata["namespace"].string() + u'/' + claim.string());
    }
    return record;
}

BindingRecord BindingRecord::decode(const JsonView &object)
{
    const QString uid = object["metadata"]["uid"].string();
    if (!object["involvedObject"].exists())
        return {uid, object["metadata"]["name"].string(), object["volumeBindingMode"].utf8() == "WaitForFirstConsumer"};
    const std::string_view reason = object["reason"].utf8();
    const bool isWarning = object["type"].utf8() == "Warning" || reason == "FailedBinding";
    return {uid, object["involvedObject"]["uid"].string(),
            reason == "WaitForFirstConsumer" || reason == "WaitForPodScheduled",
            isWarning ? oneLine(object["message"].string()) : QString(), object["lastTimestamp"].time()};
}

QList<Claim> claimRows(const ClaimSnapshot &now)
{
    const QHash<QString, QStringList> jobs = namesByClaim(now.jobs, false);
    const QHash<QString, QStringList> holders = namesByClaim(now.pods, true);
    QList<Claim> rows;
    for (const ClaimRecord *claim : now.claims) {
        Claim &row = rows.emplace_back(claim->row);
        row.jobs = jobs.value(row.nameSpace + u'/' + row.name);
        row.holders = holders.value(row.nameSpace + u'/' + row.name);
        if (row.state == Claim::Pending)
            explainPending(*claim, now, row);
        else if (row.state == Claim::Lost)
            row.message = Tr::tr("Its storage is gone. Ask an admin.");
        else if (row.state == Claim::Deleting && !row.holders.isEmpty())
            row.message = Tr::tr("It will be deleted once these no longer use it: %1.").arg(row.holders.join(u", "));
    }
    return rows;
}

} // namespace gpuperch::k8s
