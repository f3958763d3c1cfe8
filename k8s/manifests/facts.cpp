#include "k8s/manifests/facts.h"

#include "k8s/manifests/podvolumes.h"

namespace gpuperch::k8s {

KubeFacts kubeFactsOf(const ClusterFacts &facts)
{
    return facts.backendFacts.has_value() ? std::any_cast<KubeFacts>(facts.backendFacts) : KubeFacts();
}

ClusterFacts withoutLeftovers(ClusterFacts facts, const JobSpec &spec)
{
    const KubeFacts known = kubeFactsOf(facts);
    for (qsizetype index = 0; facts.claims && index < spec.volumes.size(); ++index) {
        const QString name = spec.claimName(index);
        if (spec.volumes[index].kind == Volume::NewClaim
            && known.unfinishedRequests.contains(known.claimRequests.value(name)))
            facts.claims->removeIf([&name](const ClaimFacts &claim) { return claim.name == name; });
    }
    return facts;
}

AccessMode accessModeIn(const QStringList &modeNames)
{
    for (const AccessMode mode :
         {AccessMode::OnePod, AccessMode::ManyNodes, AccessMode::OneNode, AccessMode::ManyReaders}) {
        if (modeNames.contains(accessModeName(mode)))
            return mode;
    }
    return AccessMode::OneNode;
}

} // namespace gpuperch::k8s
