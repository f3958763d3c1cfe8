#pragma once

#include "models/formats/imports/importedfile.h"
#include "models/operations/connect.h"

class QWidget;

namespace gpuperch {

class Workspace;

/// Shows the TensorBoards that a pipeline's metadata asks for, creates them, and passes each to `open`.
void askToOpenBoards(const Workspace &workspace, const ImportedFile &file, QWidget *parent,
                     const std::function<void(const BoardChoice &)> &open);

} // namespace gpuperch
