#include "platform/localuser.h"

#include <pwd.h>
#include <unistd.h>

#include <vector>

namespace gpuperch {

LocalUser LocalUser::current()
{
    LocalUser local{QString::number(getuid()), QString::number(getgid())};
    std::vector<gid_t> groups(static_cast<size_t>(std::max(getgroups(0, nullptr), 0)));
    groups.resize(static_cast<size_t>(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0)));
    for (const gid_t group : groups) {
        if (group != getgid())
            local.otherGroups.append(QString::number(group));
    }
    passwd entry{};
    passwd *found = nullptr;
    std::vector<char> strings(16'384);
    getpwuid_r(getuid(), &entry, strings.data(), strings.size(), &found);
    local.name = found ? QString::fromLocal8Bit(found->pw_name) : local.user;
    return local;
}

} // namespace gpuperch
