#include "models/operations/runclaim.h"

#include "base/text.h"

namespace gpuperch {

void provideRunClaim(Cluster &cluster, const QString &nameSpace, const Volume &claim, QObject *owner,
                     const Callback<ClusterFacts> &done)
{
    const auto refuse = [=](const QString &cause) {
        done(failure(
            {.message = Tr::tr("A run needs a volume for its folder, and the claim %1 cannot be made. %2 Give a "
                               "volume, as with --pvc CLAIM:/work, or ask an admin to suggest one in the site "
                               "defaults.")
                            .arg(claim.source, cause)}));
    };
    // A user who may not list the storage classes learns only now that none is the default.
    const auto judge = [=, &cluster](const Result<ClusterFacts> &facts) {
        const ClaimFacts *made = facts ? facts->claim(claim.source) : nullptr;
        if (!made || made->isBound || !made->storageClass.isEmpty())
            done(facts);
        else
            cluster.claimControl()->remove(
                {.name = claim.source, .nameSpace = nameSpace}, owner,
                [refuse](const Result<void> &) { refuse(Tr::tr("The cluster has no default storage class.")); });
    };
    cluster.claimControl()->create(nameSpace, claim, owner, [=, &cluster](const Result<void> &created) {
        if (created || created.error().kind == Error::Taken)
            cluster.submitter()->gatherFacts(nameSpace, owner, judge);
        else
            refuse(created.error().message);
    });
}

} // namespace gpuperch
