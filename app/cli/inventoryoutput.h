#pragma once

#include "app/cli/output.h"
#include "models/domain/board.h"
#include "models/domain/claim.h"

// The JSON fields written here are a contract (docs/command-line.md): they are only ever added to.

namespace gpuperch::cli {

void printRows(Format format, const QList<Claim> &claims, bool withNamespace);
void printRows(Format format, const QList<Board> &boards, bool withNamespace);

} // namespace gpuperch::cli
