#pragma once

#include "k8s/api/jsonview.h"
#include "models/domain/claim.h"

// What the Volumes page is made from.

namespace gpuperch::k8s {

struct ClaimRecord
{
    QString uid;
    Claim row;            ///< Its state is Pending until other records say more.
    bool hasNode = false; ///< A pod has been scheduled for it, so it no longer waits for one.

    [[nodiscard]] static ClaimRecord decode(const JsonView &claim);
    bool operator==(const ClaimRecord &) const = default;
};

/// A Job or a pod, as something that mounts claims.
struct ClaimUserRecord
{
    QString uid;
    QString name;       ///< The name that a user knows, which for a pod is its job's.
    QStringList claims; ///< Each as NAMESPACE/NAME.
    bool hasNode = false;

    [[nodiscard]] static ClaimUserRecord decode(const JsonView &object);
    bool operator==(const ClaimUserRecord &) const = default;
};

/// What a storage class or an event says about why a claim is not bound.
struct BindingRecord
{
    QString uid;
    QString subject; ///< The class's name, or the claim's uid.
    bool waitsForPod = false;
    QString warning;
    qint64 lastSeenAt = 0;

    [[nodiscard]] static BindingRecord decode(const JsonView &object);
    bool operator==(const BindingRecord &) const = default;
};

struct ClaimSnapshot
{
    std::vector<const ClaimRecord *> claims;
    std::vector<const ClaimUserRecord *> jobs;
    std::vector<const ClaimUserRecord *> pods;
    std::vector<const BindingRecord *> classes;
    std::vector<const BindingRecord *> events;
};

/// Joins the records into the rows of the Volumes page, without I/O.
[[nodiscard]] QList<Claim> claimRows(const ClaimSnapshot &now);

} // namespace gpuperch::k8s
