#pragma once

#include <string_view>

namespace gpuperch::k8s {

inline constexpr auto defaultContainerKey = "kubectl.kubernetes.io/default-container";

/// Of a pod's containers, the first with the highest rank does its work. `named` is its default-container annotation.
[[nodiscard]] constexpr int rankAsMainContainer(std::string_view name, std::string_view named)
{
    if (name == named)
        return 3;
    // Argo puts a helper before it, and a mesh may put its proxy first.
    if (name == "main")
        return 2;
    return name == "istio-proxy" || name == "linkerd-proxy" ? 0 : 1;
}

} // namespace gpuperch::k8s
