#pragma once

#include "base/json.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/filesession.h"

// A volume's files are reached through a small Job that mounts it. The Job reads its standard input and ends with that,
// so it goes when its client does, however that happens.

namespace gpuperch::k8s {

inline constexpr auto helperRoot = "/volume"_L1;

/// What a helper is to mount, and as whom.
struct HelperMount
{
    QString nameSpace;
    Json volume; ///< As in a pod's spec.
    Json mount;
    Json lender;  ///< The spec of a pod whose identity it takes. If this is null, that of the claim's last user.
    QString node; ///< For a folder of a node, where the job ran.
    bool decidesStorage = false; ///< It may be the first to mount a new claim, and so takes the lender's fsGroup too.
    Json lenderTemplate;         ///< The whole template that `lender` is the spec of, if there is one.

    [[nodiscard]] static HelperMount ofClaim(const QString &nameSpace, const QString &claim);
    [[nodiscard]] QString claimName() const { return textAt(volume, "persistentVolumeClaim.claimName"); }
    /// Returns a text that is the same for all requests which one helper can serve.
    [[nodiscard]] QByteArray key() const;
};

/// Returns the helper Job, without I/O. `pods` are those of the namespace. `nodes` may be empty, for a user who may not
/// list them.
[[nodiscard]] Result<Json> filesHelper(const HelperMount &wanted, const ClusterFacts &facts, const QList<Json> &pods,
                                       const QList<Json> &nodes);

/// Returns whether any of `pods`, other than a helper, uses or has used the claim.
[[nodiscard]] bool hasJobOn(const QString &claim, const QList<Json> &pods);

} // namespace gpuperch::k8s
