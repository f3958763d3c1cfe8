#pragma once

#include <QString>

namespace gpuperch {

class Workspace;

/// Returns a report for troubleshooting: the versions, the state of the connection, and the latest log lines. It is not
/// translated, and holds no credential.
[[nodiscard]] QString diagnosticsOf(const Workspace &workspace);

} // namespace gpuperch
