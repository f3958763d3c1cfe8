#pragma once

#include "base/json.h"
#include "models/domain/board.h"
#include "models/formats/flags/submitflags.h"

namespace gpuperch {

/// What a file or a pasted text turned out to be.
struct ImportedFile
{
    enum Kind {
        Manifest, ///< For Submitter::planManifest(), which judges it.
        Command,  ///< Or a template, or a YARN service specification.
        Experiment,
        Boards,
    };

    Kind kind = Manifest;
    SubmitLine line; ///< Of a command or an experiment; its warnings are those of any kind.
    QList<BoardSpec> boards;
};

/// A text file of at most 4 MiB; "-" is standard input.
[[nodiscard]] Result<QString> readImportFile(const QString &path);
[[nodiscard]] Result<ImportedFile> recogniseImport(const QString &text);

/// A `runai submit` or `gpuperch submit` line as it is copied from a terminal, a script or a page.
[[nodiscard]] Result<SubmitLine> parsePastedCommand(const QString &text);

/// The values of a text with one or more JSON documents. An error gives the line and column.
[[nodiscard]] Result<QList<Json>> parseJsonDocuments(const QString &text);

} // namespace gpuperch
