#pragma once

#include "k8s/api/resource.h"
#include "models/domain/classes.h"

// The objects that make up a student's seat. All of this is pure.

namespace gpuperch::k8s {

namespace seatResource {
inline constexpr Resource accounts{"ServiceAccount", "v1", "serviceaccounts"};
inline constexpr Resource quotas{"ResourceQuota", "v1", "resourcequotas"};
inline constexpr Resource networkPolicies{"NetworkPolicy", "networking.k8s.io/v1", "networkpolicies"};
inline constexpr Resource roles{"Role", "rbac.authorization.k8s.io/v1", "roles"};
inline constexpr Resource roleBindings{"RoleBinding", "rbac.authorization.k8s.io/v1", "rolebindings"};
inline constexpr Resource policies{"ValidatingAdmissionPolicy", "admissionregistration.k8s.io/v1",
                                   "validatingadmissionpolicies"};
inline constexpr Resource policyBindings{"ValidatingAdmissionPolicyBinding", "admissionregistration.k8s.io/v1",
                                         "validatingadmissionpolicybindings"};
inline constexpr Resource priorityClasses{"PriorityClass", "scheduling.k8s.io/v1", "priorityclasses"};
} // namespace seatResource

/// The name of a seat's quota, network policy, Role and RoleBinding.
inline constexpr auto seatObjectName = "student"_L1;

[[nodiscard]] Json seatClaim(const ClassSettings &settings, const QString &nameSpace);
[[nodiscard]] Json seatQuota(const ClassSettings &settings, const GpuKinds &kinds, const QString &nameSpace);
[[nodiscard]] Json seatNetworkPolicy(const QString &nameSpace);
[[nodiscard]] Json seatSiteDefaults(const GpuKinds &kinds, const QString &nameSpace);
[[nodiscard]] Json seatRole(const QString &nameSpace);
[[nodiscard]] Json seatRoleBinding(const QString &className, const Seat &seat);
[[nodiscard]] Json seatAccount(const QString &className, const Seat &seat);

// These two refuse, in all of a class's namespaces, the pods that Pod Security and the quota would miss. `home` is the
// class's own namespace, with which they are deleted.
[[nodiscard]] Json classPolicy(const Json &home, const QByteArray &priorityClasses);
[[nodiscard]] Json classPolicyBinding(const QString &className, const Json &home);

/// Sorts the accelerators in a list of nodes and a list of DeviceClasses. Students get `siteResource`, if it is set,
/// and otherwise the cluster's usual kind.
[[nodiscard]] GpuKinds gpuKindsIn(const QByteArray &nodes, const QByteArray &deviceClasses,
                                  const QString &siteResource);

} // namespace gpuperch::k8s
