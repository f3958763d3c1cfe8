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
    int tailLines = -1; ///< Of each replica; negative for all.
    qint64 since = 0;   ///< Seconds since the epoch.
};

/// A line, or a part of one, as the program wrote it: escapes and all, and cut anywhere.
struct LogPiece
{
    QString source; ///< The replica's title; empty unless several are merged.
    QByteArray text;
    qint64 nanoseconds = 0; ///< When its line began, since the epoch.
};

/// One container's log, in as many readings as it takes. Each takes up where the last one ended. Destroying it ends
/// them.
class LogReader
{
public:
    using PieceHandler = std::function<void(const QList<LogPiece> &)>;

    virtual ~LogReader() = default;

    /// A reading that `follows` may end without error while the container still runs.
    virtual void read(bool follows, const PieceHandler &onPieces, const Callback<void> &done) = 0;
};

/// A job's log. It resumes by itself after a drop, with no gap and no repeat. Destroying it closes its connections.
class LogStream : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

signals:
    void received(const QList<gpuperch::LogPiece> &pieces);
    /// Why nothing can come for now; empty once that has passed.
    void waiting(const QString &reason);
    /// The last signal. Error::NotFound means that there is no such log, or no longer.
    void finished(const gpuperch::Result<void> &outcome);
};

} // namespace gpuperch

// A signal's argument is compared if it seems to allow that, and tl::expected 1.0 cannot compare these.
template <>
struct QTypeTraits::has_operator_equal<gpuperch::Result<void>> : std::false_type
{
};
