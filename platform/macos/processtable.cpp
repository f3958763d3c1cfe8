#include "platform/macos/processtable.h"

#include <unistd.h>

#include <algorithm>

namespace gpuperch::macos {
namespace {

/// `fill` takes a buffer and its size, and returns the bytes that it used or, without a buffer, that it would need.
template <typename Item, typename Fill>
std::vector<Item> listFrom(const Fill &fill)
{
    // The list may grow between the two calls.
    constexpr size_t spareItems = 64;
    const auto itemsIn = [](int bytes) { return static_cast<size_t>(std::max(bytes, 0)) / sizeof(Item); };
    std::vector<Item> items(itemsIn(fill(nullptr, 0)) + spareItems);
    items.resize(itemsIn(fill(items.data(), static_cast<int>(items.size() * sizeof(Item)))));
    return items;
}

} // namespace

std::vector<pid_t> ownProcesses()
{
    return listFrom<pid_t>(
        [](void *buffer, int size) { return proc_listpids(PROC_UID_ONLY, geteuid(), buffer, size); });
}

std::vector<int> descriptorsOf(pid_t process, uint32_t type)
{
    const auto fill = [process](void *buffer, int size) {
        return proc_pidinfo(process, PROC_PIDLISTFDS, 0, buffer, size);
    };
    std::vector<int> descriptors;
    for (const proc_fdinfo &each : listFrom<proc_fdinfo>(fill)) {
        if (each.proc_fdtype == type)
            descriptors.push_back(each.proc_fd);
    }
    return descriptors;
}

} // namespace gpuperch::macos
