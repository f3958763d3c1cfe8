#include "platform/posix/variants.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

namespace gpuperch {
namespace {

/// macOS cannot set these flags as it creates a descriptor. Closes both ends on failure.
bool configureEnds(std::array<int, 2> &ends)
{
    const auto configure = [](int end) {
        return fcntl(end, F_SETFD, FD_CLOEXEC) == 0 && fcntl(end, F_SETFL, O_NONBLOCK) == 0;
    };
    if (std::ranges::all_of(ends, configure))
        return true;
    for (int &end : ends)
        close(std::exchange(end, -1));
    return false;
}

} // namespace

bool posix::openPipe(std::array<int, 2> &ends)
{
    return pipe(ends.data()) == 0 && configureEnds(ends);
}

bool posix::openSocketPair(std::array<int, 2> &ends)
{
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0 && configureEnds(ends);
}

} // namespace gpuperch
