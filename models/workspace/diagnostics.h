#pragma once

#include <QString>

namespace gpuperch {

class Workspace;

/// A report for whoever looks into a fault: the versions, the state of the connection, and the latest log lines.
/// It is not translated, and holds no credential.
[[nodiscard]] QString diagnosticsOf(const Workspace &workspace);

} // namespace gpuperch
