#include "widgets/console/logdownload.h"

#include "models/operations/wholelog.h"
#include "platform/wholefiles.h"

namespace gpuperch {
namespace {

// A progress bar is one line that may never end.
constexpr qsizetype maxOpenLineBytes = 1024 * 1024;

} // namespace

LogDownload::LogDownload(std::shared_ptr<Cluster> cluster, const Job &job, const LogQuery &query, const QString &path,
                         QString fallback, const QString &keptFolder)
    : m_cluster(std::move(cluster)), m_fallback(std::move(fallback)), m_file(path)
{
    if (const Result<void> opened = openReplacement(m_file); !opened) {
        QMetaObject::invokeMethod(this, [this, opened] { failToWrite(opened.error().detail); }, Qt::QueuedConnection);
        return;
    }
    m_stream = openWholeLog(m_cluster.get(), job, query, keptFolder, &m_streamOwner);
    connect(m_stream, &LogStream::received, this, &LogDownload::write);
    connect(m_stream, &LogStream::finished, this, &LogDownload::finish);
}

void LogDownload::write(const QList<LogPiece> &pieces)
{
    for (const LogPiece &piece : pieces) {
        m_hasReceived = true;
        if (piece.source.isEmpty()) {
            writeWhole(m_file, piece.text);
            continue;
        }
        QByteArray &open = m_openLines[piece.source];
        const QList<QByteArray> parts = piece.text.split('\n');
        for (const QByteArray &part : parts) {
            open += part;
            if (&part != &parts.last() || open.size() > maxOpenLineBytes)
                writeLine(piece.source, std::exchange(open, {}));
        }
    }
    if (m_file.error() != QFileDevice::NoError) {
        m_stream->disconnect(this);
        failToWrite(m_file.errorString());
    }
}

void LogDownload::writeLine(const QString &source, const QByteArray &line)
{
    writeWhole(m_file, QByteArray('[' + source.toUtf8() + "] " + line + '\n'));
}

void LogDownload::finish(const Result<void> &outcome)
{
    const bool fallsBack =
        !outcome && outcome.error().kind == Error::NotFound && !m_hasReceived && !m_fallback.isEmpty();
    if (!outcome && !fallsBack) {
        emit finished(failure(outcome.error()));
        return;
    }
    if (fallsBack)
        writeWhole(m_file, m_fallback.toUtf8());
    for (const auto &[source, line] : m_openLines.asKeyValueRange()) {
        if (!line.isEmpty())
            writeLine(source, line);
    }
    if (const Result<void> saved = commitWhole(m_file))
        emit finished(fallsBack ? Content::Fallback : Content::WholeLog);
    else
        failToWrite(saved.error().detail);
}

void LogDownload::failToWrite(const QString &reason)
{
    emit finished(badInput(Tr::tr("Cannot write %1: %2.").arg(m_file.fileName(), reason)));
}

} // namespace gpuperch
