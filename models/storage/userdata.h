#pragma once

#include "base/text.h"

#include <QStandardPaths>

// Where the window and the command line keep what they share (docs/formats.md).
namespace gpuperch {

[[nodiscard]] inline QString userDataFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/gpuperch"_L1;
}

[[nodiscard]] inline QString historyFolder()
{
    return userDataFolder() + "/history"_L1;
}

[[nodiscard]] inline QString draftsFolder()
{
    return userDataFolder() + "/drafts"_L1;
}

[[nodiscard]] inline QString templatesFolder()
{
    return userDataFolder() + "/templates"_L1;
}

/// Holds only what can be read or worked out again.
[[nodiscard]] inline QString userCacheFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/gpuperch"_L1;
}

} // namespace gpuperch
