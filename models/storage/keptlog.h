#pragma once

#include "models/domain/logstream.h"

// The whole logs that are saved before a job is suspended or deleted. Each job has a folder, with a file for each
// attempt of each container (docs/formats.md).

namespace gpuperch {

/// Writes the log of one attempt of one container.
class KeptLogFile
{
public:
    struct Origin
    {
        QString pod;
        QString title;
        QString source; ///< As in LogPiece.
        QString container;
        bool isMain = false;
    };

    KeptLogFile(QString folder, Origin origin) : m_folder(std::move(folder)), m_origin(std::move(origin)) {}

    /// The first pieces must be all that there is so far, because they replace an earlier copy of the same log.
    [[nodiscard]] Result<void> add(const QList<LogPiece> &pieces);
    [[nodiscard]] const Origin &origin() const { return m_origin; }

private:
    const QString m_folder;
    const Origin m_origin;
    QString m_path;
    bool m_isInLine = false;
};

/// Returns the lines that `query` asks for, oldest first. There are none if the folder does not exist.
[[nodiscard]] Result<QList<LogPiece>> readKeptLog(const QString &folder, const LogQuery &query);

/// Sorts by time, ends the lines that an attempt left open, and keeps the last `tailLines` of each source unless that
/// is negative.
[[nodiscard]] QList<LogPiece> mergedByTime(QList<LogPiece> pieces, int tailLines);

/// Joins the lines, each after its source if it has one. Each piece must be a whole line.
[[nodiscard]] QByteArray logText(const QList<LogPiece> &lines);

} // namespace gpuperch
