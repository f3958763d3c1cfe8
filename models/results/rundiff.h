#pragma once

#include "models/domain/cluster.h"
#include "models/results/run.h"

namespace gpuperch {

/// What differs between two runs.
struct RunDiff
{
    struct Setting
    {
        QString name;
        std::optional<QString> before;
        std::optional<QString> after;
    };

    struct File
    {
        enum Change { Added, Removed, Changed };

        QString path;
        Change change = Changed;
        QString hunks;  ///< Those of a unified diff.
        QString remark; ///< What the hunks do not show, or why there are none.
    };

    std::optional<Setting> command;
    QList<Setting> variables;
    QList<Setting> resources; ///< The image is one of them.
    QList<File> files;
    QString trouble; ///< Why `files` cannot tell how the code differs.

    [[nodiscard]] bool isEmpty() const
    {
        return !command && variables.isEmpty() && resources.isEmpty() && files.isEmpty() && trouble.isEmpty();
    }
    /// Returns all of it in the notation of a unified diff.
    [[nodiscard]] QString text() const;
};

/// Compares two runs of a ResultsReader. It compares their code as it was sent, whatever they have written since.
void compareRuns(Cluster &cluster, const Run &before, const Run &after, QObject *owner, const Callback<RunDiff> &done);

} // namespace gpuperch
