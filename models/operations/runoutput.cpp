#include "models/operations/runoutput.h"

#include "base/filenames.h"
#include "base/shellwords.h"
#include "base/steps.h"
#include "base/text.h"
#include "models/domain/cluster.h"
#include "models/rules/input/runfolder.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

constexpr qint64 outputChunkBytes = 2 * 1024 * 1024;

/// The bytes of one output file that are to be shown.
struct OutputRange
{
    QString source;
    QByteArray path;
    qint64 from = 0;
    qint64 to = 0;
};

Result<QList<OutputRange>> outputFilesIn(RemoteShell &shell, const QString &runDir, const QString &replica)
{
    static const QRegularExpression form(uR"(^(\d+) (output(?:-([a-z0-9.-]+))?\.log)$)"_s,
                                         QRegularExpression::MultilineOption);
    const QByteArray folder = bytesOfFileName(runDir) + '/' + runFilesFolder;
    const Result<QByteArray> listing = shell.ask("[ -e " + shellWord(folder) + " ] || return 0\ncd " + shellWord(folder)
                                                 + " || return\nstat -c '%s %n' output*.log 2>/dev/null || :");
    return listing.map([&](const QByteArray &lines) {
        QList<OutputRange> ranges;
        for (const QRegularExpressionMatch &match : form.globalMatch(QString::fromLatin1(lines))) {
            const QString title = match.captured(3);
            if (replica.isEmpty() || title.isEmpty() || title == replica)
                ranges.append({replica.isEmpty() ? title : QString(), folder + '/' + match.captured(2).toLatin1(), 0,
                               match.captured(1).toLongLong()});
        }
        return ranges;
    });
}

// A log that has been rotated has lost its note, so it is looked for in the end of the file.
Result<qint64> startOfPart(RemoteShell &shell, const OutputRange &file, const LoggedPart &part)
{
    if (part.start || part.text.isEmpty())
        return std::min(part.start.value_or(file.to), file.to);
    const qint64 from = std::max<qint64>(file.to - part.text.size() - 8 * outputChunkBytes, 0);
    return shell.ask(readingScript(file.path, from, file.to - from)).map([&](const QByteArray &end) {
        const qsizetype place = end.lastIndexOf(part.text);
        return place < 0 ? file.to : from + place;
    });
}

Result<void> narrow(RemoteShell &shell, OutputRange &range, const LoggedPart &part, int tailLines)
{
    return startOfPart(shell, range, part).and_then([&](qint64 start) -> Result<void> {
        if (part.isFollowed) {
            range.from = std::min<qint64>(start + part.text.size(), range.to);
            return {};
        }
        range.to = start;
        if (tailLines < 0)
            return {};
        const qint64 lines = std::max<qint64>(tailLines - part.text.count('\n'), 0);
        return shell.ask(readingScript(range.path, 0, start) + " | tail -n " + QByteArray::number(lines) + " | wc -c")
            .map([&](const QByteArray &count) {
                range.from = start - std::clamp<qint64>(count.trimmed().toLongLong(), 0, start);
            });
    });
}

QList<LogPiece> linesOf(const QString &source, const QByteArray &text)
{
    QList<LogPiece> pieces;
    for (qsizetype start = 0; start < text.size();) {
        const qsizetype lineFeed = text.indexOf('\n', start);
        const qsizetype end = lineFeed < 0 ? text.size() : lineFeed + 1;
        pieces.append({source, text.sliced(start, end - start)});
        start = end;
    }
    return pieces;
}

/// One call of readMissingOutput(). It deletes itself when it has reported.
class OutputReading : public Steps
{
public:
    OutputReading(Files &files, RunFolder folder, LogQuery query, QMap<QString, LoggedPart> parts, QObject *owner,
                  LogReader::PieceHandler onPieces, const Callback<QMap<QString, qint64>> &done)
        : Steps(owner),
          m_folder(std::move(folder)),
          m_query(std::move(query)),
          m_parts(std::move(parts)),
          m_onPieces(std::move(onPieces))
    {
        add([this, &files](const Callback<void> &next) {
            files.open(m_folder.place, this, {}, [this, next](const Result<FileSession *> &session) {
                next(session.map([this](FileSession *opened) { m_session = opened; }));
            });
        });
        add(std::bind_front(&OutputReading::findRanges, this));
        run([this, done](const Result<void> &outcome) {
            deleteLater();
            done(outcome.map([this] { return m_covered; }));
        });
    }

private:
    void findRanges(const Callback<void> &next)
    {
        const auto work = [path = m_folder.path, query = m_query,
                           parts = m_parts](RemoteShell &shell) -> Result<QList<OutputRange>> {
            Result<QList<OutputRange>> ranges = outputFilesIn(shell, path, query.replica);
            if (ranges && std::ranges::any_of(parts, &LoggedPart::isFollowed))
                ranges->removeIf([&parts](const OutputRange &range) { return !parts.contains(range.source); });
            if (ranges && ranges->isEmpty())
                return failure({Error::NotFound, Tr::tr("%1 has no output.").arg(path)});
            for (qsizetype index = 0; ranges && index < ranges->size(); ++index) {
                OutputRange &range = (*ranges)[index];
                if (const Result<void> narrowed = narrow(shell, range, parts.value(range.source), query.tailLines);
                    !narrowed)
                    return failure(narrowed.error());
            }
            return ranges;
        };
        m_session->call<QList<OutputRange>>(work, m_session, [this, next](const Result<QList<OutputRange>> &ranges) {
            for (const OutputRange &range : ranges.value_or(QList<OutputRange>())) {
                m_covered.insert(range.source, range.to);
                for (qint64 from = range.from; from < range.to; from += outputChunkBytes)
                    add(std::bind_front(
                        &OutputReading::readChunk, this,
                        OutputRange{range.source, range.path, from, std::min(from + outputChunkBytes, range.to)}));
            }
            next(ranges.map([](const QList<OutputRange> &) {}));
        });
    }

    void readChunk(const OutputRange &chunk, const Callback<void> &next)
    {
        const auto work = [chunk](RemoteShell &shell) {
            return shell.ask(readingScript(chunk.path, chunk.from, chunk.to - chunk.from));
        };
        m_session->call<QByteArray>(work, m_session, [this, chunk, next](const Result<QByteArray> &text) {
            next(text.map([&](const QByteArray &bytes) { m_onPieces(linesOf(chunk.source, bytes)); }));
        });
    }

    const RunFolder m_folder;
    const LogQuery m_query;
    const QMap<QString, LoggedPart> m_parts;
    const LogReader::PieceHandler m_onPieces;
    FileSession *m_session = nullptr;
    QMap<QString, qint64> m_covered;
};

} // namespace

void readMissingOutput(Files &files, const RunFolder &folder, const LogQuery &query,
                       const QMap<QString, LoggedPart> &parts, QObject *owner, const LogReader::PieceHandler &onPieces,
                       const Callback<QMap<QString, qint64>> &done)
{
    new OutputReading(files, folder, query, parts, owner, onPieces, done);
}

} // namespace gpuperch
