#pragma once

#include "app/cli/eachcluster.h"
#include "models/domain/board.h"
#include "models/domain/claim.h"

// The JSON fields written here are a contract (docs/command-line.md): they are only ever added to.

namespace gpuperch::cli {

[[nodiscard]] Printout inventoryList(const QList<Claim> &claims, bool withNamespace);
[[nodiscard]] Printout inventoryList(const QList<Board> &boards, bool withNamespace);

} // namespace gpuperch::cli
