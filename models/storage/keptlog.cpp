#include "models/storage/keptlog.h"

#include "base/json.h"
#include "base/storedformat.h"
#include "base/text.h"
#include "platform/wholefiles.h"

#include <QCryptographicHash>
#include <QDir>

namespace gpuperch {
namespace {

// Only the first line of a file is JSON, and so can be migrated.
const JsonFormat keptLogFormat;

bool isAskedFor(const Json &header, const LogQuery &query)
{
    return (query.replica.isEmpty() || valueAt(header, "pod") == query.replica
            || valueAt(header, "title") == query.replica)
           && (query.container.isEmpty() ? asBool(valueAt(header, "main"))
                                         : valueAt(header, "container") == query.container);
}

QList<LogPiece> keptLinesIn(QFile &file, const QString &source, const LogQuery &query)
{
    QList<LogPiece> lines;
    for (QByteArray line = file.readLine(); !line.isEmpty(); line = file.readLine()) {
        const qsizetype space = line.indexOf(' ');
        const qint64 nanoseconds = line.left(space).toLongLong();
        if (space > 0 && nanoseconds / 1'000'000'000 >= query.since)
            lines.append({source, line.sliced(space + 1), nanoseconds});
        if (query.tailLines >= 0 && lines.size() > query.tailLines)
            lines.removeFirst();
    }
    return lines;
}

} // namespace

Result<void> KeptLogFile::add(const QList<LogPiece> &pieces)
{
    if (pieces.isEmpty())
        return {};
    QByteArray bytes;
    for (const LogPiece &piece : pieces) {
        if (!m_isInLine)
            bytes += QByteArray::number(piece.nanoseconds) + ' ';
        bytes += piece.text;
        m_isInLine = !piece.text.endsWith('\n');
    }
    if (m_path.isEmpty()) {
        // The time of its first line tells a log from that of another attempt, and from what was rotated away.
        const QString identity = u"%1 %2 %3"_s.arg(m_origin.pod, m_origin.container).arg(pieces.first().nanoseconds);
        const QByteArray hash = QCryptographicHash::hash(identity.toUtf8(), QCryptographicHash::Sha256);
        m_path = m_folder + u'/' + QLatin1StringView(hash.toHex().first(16)) + ".log"_L1;
        const Json header{{"pod", m_origin.pod},
                          {"title", m_origin.title},
                          {"source", m_origin.source},
                          {"container", m_origin.container},
                          {"main", m_origin.isMain}};
        return writePrivateFile(m_path, jsonBytes(withVersion(header, keptLogFormat)) + '\n' + bytes);
    }
    QFile file(m_path);
    if (file.open(QIODevice::Append | QIODevice::ExistingOnly) && file.write(bytes) == bytes.size() && file.flush())
        return {};
    return failure({Error::Refused, Tr::tr("Cannot write %1: %2.").arg(m_path, file.errorString())});
}

Result<QList<LogPiece>> readKeptLog(const QString &folder, const LogQuery &query)
{
    QList<LogPiece> lines;
    for (const QFileInfo &entry : QDir(folder).entryInfoList({u"*.log"_s}, QDir::Files)) {
        QFile file(entry.filePath());
        const Json header =
            migrated(file.open(QIODevice::ReadOnly) ? parseJson(file.readLine()) : Json(), keptLogFormat)
                .value_or(Json());
        if (header.is_null())
            return failure({Error::Incompatible, Tr::tr("The saved log %1 is unreadable or from a later version. Move "
                                                        "it away to read the rest.")
                                                     .arg(file.fileName())});
        if (isAskedFor(header, query))
            lines += keptLinesIn(file, query.replica.isEmpty() ? textAt(header, "source") : QString(), query);
    }
    return mergedByTime(lines, query.tailLines);
}

QList<LogPiece> mergedByTime(QList<LogPiece> pieces, int tailLines)
{
    struct Later
    {
        int lines = 0;
        qint64 nanoseconds = 0;
    };

    std::ranges::stable_sort(pieces, {}, &LogPiece::nanoseconds);
    QHash<QString, Later> laterBySource;
    QList<LogPiece> merged;
    std::ranges::reverse(pieces);
    for (LogPiece &piece : pieces) {
        Later &later = laterBySource[piece.source];
        if (later.lines > 0 && later.nanoseconds != piece.nanoseconds && !piece.text.endsWith('\n'))
            piece.text += '\n';
        later = {later.lines + (later.lines == 0 || piece.text.endsWith('\n') ? 1 : 0), piece.nanoseconds};
        if (tailLines < 0 || later.lines <= tailLines)
            merged.prepend(piece);
    }
    return merged;
}

QByteArray logText(const QList<LogPiece> &lines)
{
    QByteArray text;
    for (const LogPiece &line : lines) {
        if (!line.source.isEmpty())
            text += '[' + line.source.toUtf8() + "] ";
        text += line.text;
        if (!text.endsWith('\n'))
            text += '\n';
    }
    return text;
}

} // namespace gpuperch
