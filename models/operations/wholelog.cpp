#include "models/operations/wholelog.h"

#include "base/text.h"
#include "models/storage/keptlog.h"

#include <QFileInfo>
#include <QTimer>

namespace gpuperch {
namespace {

/// Reads what the cluster has now, merges that with the kept lines, and only then follows. A line may be in both while
/// its pod is on its way out, and is known by its time.
class WholeLog final : public LogStream
{
public:
    WholeLog(Logs *logs, JobRef job, LogQuery query, QString keptFolder, QObject *owner)
        : LogStream(owner),
          m_logs(logs),
          m_job(std::move(job)),
          m_query(std::move(query)),
          m_folder(std::move(keptFolder))
    {
        if (!m_logs) {
            QTimer::singleShot(0, this, [this] { merge(failure({Error::NotFound, Tr::tr("No log was saved.")})); });
            return;
        }
        LogQuery present = m_query;
        present.follows = false;
        const LogStream *stream = m_logs->open(m_job, present, this);
        connect(stream, &LogStream::received, this, [this](const QList<LogPiece> &pieces) { m_live += pieces; });
        connect(stream, &LogStream::finished, this, &WholeLog::merge);
    }

private:
    void merge(const Result<void> &outcome)
    {
        const Result<QList<LogPiece>> kept = readKeptLog(m_folder, m_query);
        QList<LogPiece> pieces = kept.value_or(QList<LogPiece>());
        m_hasKeptLines = !pieces.isEmpty();
        for (const LogPiece &piece : std::as_const(m_live))
            m_firstLive.insert(piece.source, m_firstLive.value(piece.source, piece.nanoseconds));
        expectAgain(pieces);
        pieces += withoutRepeats(std::exchange(m_live, {}));
        expectAgain(pieces);
        if (!pieces.isEmpty())
            emit received(mergedByTime(pieces, m_query.tailLines));
        if (!kept)
            emit finished(failure(kept.error()));
        else if (m_logs && m_query.follows)
            follow();
        else
            finish(outcome);
    }

    void follow()
    {
        LogQuery rest = m_query;
        // A tail would have moved on since the first reading, and leave a gap.
        if (!m_firstLive.isEmpty()) {
            rest.tailLines = -1;
            rest.since = std::ranges::min(m_firstLive.values()) / 1'000'000'000;
        }
        const LogStream *stream = m_logs->open(m_job, rest, this);
        connect(stream, &LogStream::received, this, [this](const QList<LogPiece> &pieces) {
            if (const QList<LogPiece> fresh = withoutRepeats(pieces); !fresh.isEmpty())
                emit received(fresh);
        });
        connect(stream, &LogStream::waiting, this, &LogStream::waiting);
        connect(stream, &LogStream::finished, this, &WholeLog::finish);
    }

    void expectAgain(const QList<LogPiece> &pieces)
    {
        m_bytesToSkip.clear();
        for (const LogPiece &piece : pieces)
            m_bytesToSkip[piece.nanoseconds] += piece.text.size();
    }

    [[nodiscard]] QList<LogPiece> withoutRepeats(const QList<LogPiece> &pieces)
    {
        QList<LogPiece> fresh;
        for (LogPiece piece : pieces) {
            if (const auto given = m_bytesToSkip.find(piece.nanoseconds); given != m_bytesToSkip.end()) {
                const qsizetype repeated = std::min(*given, piece.text.size());
                *given -= repeated;
                piece.text.remove(0, repeated);
            }
            if (!piece.text.isEmpty() && piece.nanoseconds >= m_firstLive.value(piece.source))
                fresh.append(piece);
        }
        return fresh;
    }

    void finish(const Result<void> &outcome)
    {
        // The cluster does not know a pod or a container that is gone.
        const bool isGone =
            !outcome && (outcome.error().kind == Error::NotFound || outcome.error().kind == Error::BadInput);
        emit finished(isGone && m_hasKeptLines ? Result<void>() : outcome);
    }

    Logs *const m_logs;
    const JobRef m_job;
    const LogQuery m_query;
    const QString m_folder;
    QList<LogPiece> m_live;
    QHash<QString, qint64> m_firstLive;     ///< By source, the time of the oldest line of the first reading.
    QHash<qint64, qsizetype> m_bytesToSkip; ///< By the time of their line.
    bool m_hasKeptLines = false;
};

} // namespace

LogStream *openWholeLog(Logs *logs, const JobRef &job, const LogQuery &query, const QString &keptFolder, QObject *owner)
{
    if (logs && (query.isPrevious || !QFileInfo(keptFolder).isDir()))
        return logs->open(job, query, owner);
    return new WholeLog(logs, job, query, keptFolder, owner);
}

} // namespace gpuperch
