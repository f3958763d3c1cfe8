#pragma once

#include "models/domain/filesession.h"
#include "models/domain/logstream.h"

#include <QMap>

namespace gpuperch {

class Files;

/// A run's folder, and the way to it.
struct RunFolder
{
    FilePlace place;
    QString path;
};

/// What the cluster's log has of one of a run's pods.
struct LoggedPart
{
    QByteArray text;
    std::optional<qint64> start; ///< Where that begins in the pod's output file, if the log says so.
    bool isFollowed = false;     ///< What is wanted is the output after it, and not that before it.
};

/// Passes on, from a run's output files, all that comes before or after the parts that the cluster still has. Parts are
/// by LogPiece::source, and the pieces have no time. It reports for each source up to which byte its file is covered,
/// and fails with Error::NotFound if there is no such file.
void readMissingOutput(Files &files, const RunFolder &folder, const LogQuery &query,
                       const QMap<QString, LoggedPart> &parts, QObject *owner, const LogReader::PieceHandler &onPieces,
                       const Callback<QMap<QString, qint64>> &done);

} // namespace gpuperch
