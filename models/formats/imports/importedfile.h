#pragma once

#include "base/json.h"
#include "models/domain/board.h"
#include "models/formats/flags/submitflags.h"

namespace gpuperch {

/// What a file or a pasted text turned out to be.
struct ImportedFile
{
    enum Kind {
        Manifest, ///< For Planner::planManifest, which validates it.
        Command,  ///< A command, a template, or a YARN service specification.
        Experiment,
        Boards,
    };

    Kind kind = Manifest;
    SubmitLine line; ///< The job of a command or an experiment. Its warnings are used for every kind.
    QList<BoardSpec> boards;
};

/// Reads a text file of at most 4 MiB; "-" is standard input.
[[nodiscard]] Result<QString> readImportFile(const QString &path);
[[nodiscard]] Result<ImportedFile> recogniseImport(const QString &text);

/// Parses a text with one or more JSON documents. An error names the line and column.
[[nodiscard]] Result<QList<Json>> parseJsonDocuments(const QString &text);

/// Refuses a text that is too long to describe one job.
[[nodiscard]] Result<void> checkDescriptionSize(const QString &text);

} // namespace gpuperch
