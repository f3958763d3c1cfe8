#pragma once

#include "models/result.h"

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
