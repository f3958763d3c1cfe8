#pragma once

#include <QLockFile>

#include <memory>

namespace gpuperch {

/// Holds the lowest number that no other open window of this user has, in any process. Each window keeps its tabs under
/// its number, so that two neither open nor overwrite each other's.
class WindowSlot
{
public:
    WindowSlot();

    [[nodiscard]] int number() const { return m_number; }

private:
    int m_number = 0;
    std::unique_ptr<QLockFile> m_lock;
};

} // namespace gpuperch
