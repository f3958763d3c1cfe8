#include "platform/posix/variants.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace gpuperch {

bool posix::openPipe(std::array<int, 2> &ends)
{
    return pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) == 0;
}

bool posix::openSocketPair(std::array<int, 2> &ends)
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data()) == 0;
}

} // namespace gpuperch
