#include "k8s/volumes/claimusers.h"

#include "k8s/api/objects.h"
#include "k8s/submit/viewer.h"

namespace gpuperch::k8s {

QList<QJsonObject> podsUsing(const QString &claim, const QList<QJsonObject> &pods)
{
    const auto isClaim = [&claim](const QJsonObject &volume) {
        return textAt(volume, "persistentVolumeClaim.claimName") == claim;
    };
    QList<QJsonObject> users;
    std::ranges::copy_if(pods, std::back_inserter(users), [&isClaim](const QJsonObject &pod) {
        return !textAt(pod, "spec.nodeName").isEmpty() && std::ranges::any_of(objectsAt(pod, "spec.volumes"), isClaim);
    });
    std::ranges::sort(users, std::greater(), [](const QJsonObject &pod) {
        return std::pair(isRunning(pod), textAt(pod, "metadata.creationTimestamp"));
    });
    return users;
}

bool isRunning(const QJsonObject &pod)
{
    const QString phase = textAt(pod, "status.phase");
    return phase != u"Succeeded" && phase != u"Failed";
}

Result<QString> nodeHolding(const ClaimFacts &claim, const QList<QJsonObject> &pods)
{
    const QJsonObject holder = podsUsing(claim.name, pods).value(0);
    if (holder.isEmpty() || !isRunning(holder))
        return QString();
    if (claim.access == AccessMode::OnePod)
        return failure({Error::Incompatible,
                        Tr::tr("The claim %1 admits one pod, and %2 is using it.").arg(claim.name, nameIn(holder))});
    return claim.access == AccessMode::OneNode ? textAt(holder, "spec.nodeName") : QString();
}

void borrowIdentity(QJsonObject &podSpec, const QJsonObject &lender)
{
    QJsonObject borrowed = inheritedFrom(lender);
    QJsonObject identity = objectAt(borrowed, "securityContext");
    // As fsGroup, the group would be given every file on every claim that the borrower mounts.
    if (const QJsonValue group = identity.take("fsGroup"_L1); group.isDouble())
        appendAt(identity, "supplementalGroups", {group});
    borrowed.remove("securityContext"_L1);
    mergeAt(podSpec, "securityContext", identity);
    mergeAt(podSpec, "securityContext",
            picked(objectAt(objectsAt(lender, "containers").value(0), "securityContext"),
                   {"runAsUser"_L1, "runAsGroup"_L1}));
    overlay(podSpec, borrowed);
}

} // namespace gpuperch::k8s
