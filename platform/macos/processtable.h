#pragma once

#include <libproc.h>

#include <optional>
#include <vector>

// What this user's processes have open. macOS shows other users' descriptors only to root.

namespace gpuperch::macos {

[[nodiscard]] std::vector<pid_t> ownProcesses();
/// `type` is a PROX_FDTYPE_ constant.
[[nodiscard]] std::vector<int> descriptorsOf(pid_t process, uint32_t type);

/// `flavour` is the PROC_PIDFD constant that fills an `Info`. Returns nullopt if the descriptor has been closed.
template <typename Info>
[[nodiscard]] std::optional<Info> describeDescriptor(pid_t process, int descriptor, int flavour)
{
    Info info{};
    constexpr int size = sizeof info;
    return proc_pidfdinfo(process, descriptor, flavour, &info, size) == size ? std::optional(info) : std::nullopt;
}

} // namespace gpuperch::macos
