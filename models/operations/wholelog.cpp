#include "models/operations/wholelog.h"

#include "base/text.h"
#include "models/operations/runoutput.h"
#include "models/rules/input/outputnote.h"
#include "models/storage/keptlog.h"

#include <QFileInfo>
#include <QTimer>

namespace gpuperch {
namespace {

/// Reads what the cluster has now, puts before that what it has lost, and only then follows. A kept line may be in the
/// cluster too while its pod is on its way out, and is known by its time.
class WholeLog final : public LogStream
{
public:
    WholeLog(Cluster *cluster, Job job, LogQuery query, QString keptFolder, QObject *owner)
        : LogStream(owner),
          m_cluster(cluster),
          m_logs(cluster ? cluster->logs() : nullptr),
          m_job(std::move(job)),
          m_query(std::move(query)),
          m_folder(std::move(keptFolder))
    {
        if (!m_logs) {
            QTimer::singleShot(0, this, [this] { mergeKept(failure({Error::NotFound, Tr::tr("No log was saved.")})); });
            return;
        }
        if (hasOutputFiles() && mayHaveRun(m_job))
            readPresent(&WholeLog::addOutputFiles);
        else if (!m_query.isPrevious && QFileInfo(m_folder).isDir())
            readPresent(&WholeLog::mergeKept);
        else
            follow();
    }

private:
    void readPresent(void (WholeLog::*then)(const Result<void> &))
    {
        m_hasBegun = true;
        LogQuery present = m_query;
        present.follows = false;
        // One of the lines may be the note of its end.
        present.tailLines += present.tailLines > 0 && !m_job.runDir.isEmpty() ? 1 : 0;
        const LogStream *stream = m_logs->open(m_job.ref(), present, this);
        connect(stream, &LogStream::received, this, [this](const QList<LogPiece> &pieces) { m_live += pieces; });
        connect(stream, &LogStream::finished, this, then);
    }

    // The files have no times, and do not tell one pod of a replica from the next.
    [[nodiscard]] bool hasOutputFiles() const
    {
        const QString main = m_job.replicas.value(0).containers.value(0).name;
        const bool namesPod = std::ranges::any_of(m_job.replicas, [this](const Replica &replica) {
            return replica.name == m_query.replica && replica.title != replica.name;
        });
        return !m_job.runDir.isEmpty() && m_cluster->files() && !m_query.isPrevious && !namesPod && m_query.since == 0
               && m_query.tailLines != 0 && (m_query.container.isEmpty() || m_query.container == main);
    }

    [[nodiscard]] bool isWhole(const QMap<QString, LoggedPart> &parts) const
    {
        // When one of several pods fails, the others are removed.
        const JobState state = m_job.progress.state;
        const bool hasAllPods = parts.contains({}) || state == JobState::Running || state == JobState::Succeeded;
        return !parts.isEmpty() && hasAllPods && std::ranges::all_of(parts, [this](const LoggedPart &part) {
            return part.start == 0 || (m_query.tailLines > 0 && part.text.count('\n') >= m_query.tailLines);
        });
    }

    void addOutputFiles(const Result<void> &outcome)
    {
        OutputNoteFilter notes;
        QMap<QString, LoggedPart> parts;
        for (const LogPiece &piece : notes.take(m_live))
            parts[piece.source].text += piece.text;
        for (const LogPiece &piece : std::as_const(m_live))
            parts[piece.source].start = notes.startOf(piece.source);
        // The file has all of an attempt whose log has lost its end.
        const QStringList cutShort = m_job.progress.state > JobState::Running ? notes.openEnds().keys() : QStringList();
        for (const QString &source : cutShort)
            parts.remove(source);
        if (outcome && cutShort.isEmpty() && isWhole(parts)) {
            merge(outcome, false);
            return;
        }
        readFiles(parts, [=, this](const QMap<QString, qint64> &covered) {
            for (const auto [source, bytes] : covered.asKeyValueRange()) {
                m_notes.markAsRead(source, bytes);
                if (bytes > 0 && cutShort.contains(source))
                    m_replacedSources.append(source);
            }
            // A node that does not answer has nothing that the files lack.
            merge(covered.isEmpty() ? outcome : Result<void>(), covered.isEmpty() && !m_hasEarlierLines);
        });
    }

    /// `then` gets no sources if the files cannot be read.
    void readFiles(const QMap<QString, LoggedPart> &parts,
                   const std::function<void(const QMap<QString, qint64> &)> &then)
    {
        const auto onPieces = [this](const QList<LogPiece> &pieces) {
            m_hasEarlierLines = true;
            emit received(pieces);
        };
        const RunFolder folder{FilePlace::of(m_job.ref(), m_job.runDir, FilePlace::Reading), m_job.runDir};
        readMissingOutput(*m_cluster->files(), folder, m_query, parts, this, onPieces,
                          [this, then](const Result<QMap<QString, qint64>> &covered) {
                              if (!covered && covered.error().kind != Error::NotFound)
                                  m_gap = Error{covered.error().kind,
                                                Tr::tr("More output may be in %1, which cannot be read. %2")
                                                    .arg(m_job.runDir, covered.error().message),
                                                covered.error().detail};
                              then(covered.value_or(QMap<QString, qint64>()));
                          });
    }

    void mergeKept(const Result<void> &outcome) { merge(outcome, true); }

    void merge(const Result<void> &outcome, bool addsKept)
    {
        const Result<QList<LogPiece>> kept = addsKept ? readKeptLog(m_folder, m_query) : QList<LogPiece>();
        QList<LogPiece> pieces = kept.value_or(QList<LogPiece>());
        m_hasEarlierLines |= !pieces.isEmpty();
        for (const LogPiece &piece : std::as_const(m_live))
            m_firstLive.insert(piece.source, m_firstLive.value(piece.source, piece.nanoseconds));
        expectAgain(pieces);
        pieces += withoutRepeats(std::exchange(m_live, {}));
        expectAgain(pieces);
        pieces.removeIf([this](const LogPiece &piece) { return m_replacedSources.contains(piece.source); });
        // The notes are not among the lines that a tail counts.
        if (const QList<LogPiece> shown = mergedByTime(withoutNotes(pieces), m_query.tailLines); !shown.isEmpty())
            emit received(shown);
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
        LogStream *stream = m_logs->open(m_job.ref(), rest, this);
        connect(stream, &LogStream::received, this, [this, stream](const QList<LogPiece> &pieces) {
            // A job's status does not tell of every pod that it has lost, but the next pod's log does.
            if (std::exchange(m_hasBegun, true) || !hasOutputFiles()
                || offsetInOutputNote(pieces.first().text).value_or(0) == 0) {
                give(withoutRepeats(pieces));
                return;
            }
            stream->disconnect(this);
            stream->deleteLater();
            readPresent(&WholeLog::addOutputFiles);
        });
        connect(stream, &LogStream::waiting, this, &LogStream::waiting);
        connect(stream, &LogStream::finished, this, &WholeLog::addLostEnds);
    }

    void addLostEnds(const Result<void> &outcome)
    {
        QMap<QString, LoggedPart> parts;
        const QMap<QString, QByteArray> ends =
            m_query.follows && hasOutputFiles() ? m_notes.openEnds() : QMap<QString, QByteArray>();
        for (const auto [source, text] : ends.asKeyValueRange())
            parts.insert(source, {.text = text, .isFollowed = true});
        if (m_notes.hasGap())
            emit waiting(Tr::tr("Some lines came faster than the cluster could pass them on. The log has them when it "
                                "is opened again."));
        if (parts.isEmpty())
            finish(outcome);
        else
            readFiles(parts, [this, outcome](const QMap<QString, qint64> &) { finish(outcome); });
    }

    [[nodiscard]] QList<LogPiece> withoutNotes(const QList<LogPiece> &pieces)
    {
        return m_job.runDir.isEmpty() ? pieces : m_notes.take(pieces);
    }

    void give(const QList<LogPiece> &pieces)
    {
        if (const QList<LogPiece> shown = withoutNotes(pieces); !shown.isEmpty())
            emit received(shown);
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
        if (const QList<LogPiece> rest = m_notes.takeRest(); !rest.isEmpty())
            emit received(rest);
        emit finished(m_gap && (outcome || isGone)  ? failure(*m_gap)
                      : isGone && m_hasEarlierLines ? Result<void>()
                                                    : outcome);
    }

    Cluster *const m_cluster;
    Logs *const m_logs;
    const Job m_job;
    const LogQuery m_query;
    const QString m_folder;
    QList<LogPiece> m_live;
    QHash<QString, qint64> m_firstLive;     ///< By source, the time of the oldest line of the first reading.
    QHash<qint64, qsizetype> m_bytesToSkip; ///< By the time of their line.
    OutputNoteFilter m_notes;
    QStringList m_replacedSources; ///< Their output files have been shown in place of their logs.
    std::optional<Error> m_gap;
    bool m_hasBegun = false;
    bool m_hasEarlierLines = false;
};

} // namespace

LogStream *openWholeLog(Cluster *cluster, const Job &job, const LogQuery &query, const QString &keptFolder,
                        QObject *owner)
{
    return new WholeLog(cluster, job, query, keptFolder, owner);
}

} // namespace gpuperch
