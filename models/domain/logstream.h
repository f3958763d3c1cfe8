#pragma once

#include "base/result.h"

#include <QList>
#include <QObject>

namespace gpuperch {

struct LogQuery
{
    QString replica;         ///< Its name or title. Empty for all of them, merged.
    QString container;       ///< Empty for the main one.
    bool isPrevious = false; ///< The attempt before the current one.
    bool follows = false;
    int tailLines = -1; ///< Per replica; negative for all.
    qint64 since = 0;   ///< Seconds since the epoch.
};

/// A line, or a part of one, as the program wrote it. It includes escape sequences, and may be cut anywhere.
struct LogPiece
{
    QString source; ///< The replica's title; empty unless several are merged.
    QByteArray text;
    qint64 nanoseconds = 0; ///< When its line began, since the epoch.
};

/// Reads one container's log in as many calls as it takes. Each read continues where the last one ended. The caller of
/// Logs::reader() owns it, and destroying it cancels its reads.
class LogReader
{
public:
    using PieceHandler = std::function<void(const QList<LogPiece> &)>;

    virtual ~LogReader() = default;

    /// A reading that `follows` may end without error while the container still runs.
    virtual void read(bool follows, const PieceHandler &onPieces, const Callback<void> &done) = 0;
};

/// Streams a job's log. It resumes by itself after a dropped connection, with no gap and no repeat. It lives on the
/// main thread, as a child of the `owner` given to Logs::open(). Destroying it closes its connections.
class LogStream : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

signals:
    void received(const QList<gpuperch::LogPiece> &pieces);
    /// Says why no output can come for now. `reason` is empty once that has passed.
    void waiting(const QString &reason);
    /// Emitted last. Error::NotFound means that the log does not exist, or no longer does.
    void finished(const gpuperch::Result<void> &outcome);
};

} // namespace gpuperch

// A signal's argument is compared if it seems to allow that, and tl::expected 1.0 cannot compare these.
template <>
struct QTypeTraits::has_operator_equal<gpuperch::Result<void>> : std::false_type
{
};
