#include "k8s/manifests/claimusers.h"

#include "k8s/manifests/viewer.h"
#include "k8s/objects/metadata.h"

namespace gpuperch::k8s {

QList<Json> podsUsing(const QString &claim, const QList<Json> &pods)
{
    const auto isClaim = [&claim](const Json &volume) {
        return textAt(volume, "persistentVolumeClaim.claimName") == claim;
    };
    QList<Json> users;
    std::ranges::copy_if(pods, std::back_inserter(users), [&isClaim](const Json &pod) {
        return !textAt(pod, "spec.nodeName").isEmpty() && std::ranges::any_of(objectsAt(pod, "spec.volumes"), isClaim);
    });
    std::ranges::sort(users, std::greater(), [](const Json &pod) {
        return std::pair(isRunning(pod), textAt(pod, "metadata.creationTimestamp"));
    });
    return users;
}

bool isRunning(const Json &pod)
{
    const QString phase = textAt(pod, "status.phase");
    return phase != u"Succeeded" && phase != u"Failed";
}

Result<QString> nodeHolding(const ClaimFacts &claim, const QList<Json> &pods)
{
    const Json holder = podsUsing(claim.name, pods).value(0);
    if (holder.empty() || !isRunning(holder))
        return QString();
    if (claim.access == AccessMode::OnePod)
        return failure(
            {Error::Incompatible,
             Tr::tr("The storage %1 can be used by one pod at a time (ReadWriteOncePod), and %2 is using it.")
                 .arg(claim.name, nameIn(holder))});
    return claim.access == AccessMode::OneNode ? textAt(holder, "spec.nodeName") : QString();
}

void borrowIdentity(Json &podSpec, const Json &lender)
{
    Json borrowed = inheritedFrom(lender);
    Json identity = objectAt(borrowed, "securityContext");
    // As fsGroup, the group would be given every file on every claim that the borrower mounts.
    if (const Json group = takeMember(identity, "fsGroup"); group.is_number())
        appendAt(identity, "supplementalGroups", {group});
    takeMember(borrowed, "securityContext");
    mergeAt(podSpec, "securityContext", identity);
    mergeAt(podSpec, "securityContext",
            picked(objectAt(objectsAt(lender, "containers").value(0), "securityContext"),
                   {"runAsUser"_L1, "runAsGroup"_L1}));
    overlay(podSpec, borrowed);
}

} // namespace gpuperch::k8s
