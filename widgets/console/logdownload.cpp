#include "widgets/console/logdownload.h"

namespace gpuperch {
namespace {

// A progress bar is one line that may never end.
constexpr qsizetype maxOpenLineBytes = 1024 * 1024;

} // namespace

LogDownload::LogDownload(std::shared_ptr<Cluster> cluster, const JobRef &job, const LogQuery &query,
                         const QString &path, QString fallback)
    : m_cluster(std::move(cluster)), m_fallback(std::move(fallback)), m_file(path)
{
    if (!m_file.open(QIODevice::WriteOnly)) {
        QMetaObject::invokeMethod(this, &LogDownload::failToWrite, Qt::QueuedConnection);
        return;
    }
    m_stream = m_cluster->logs()->open(job, query, &m_streamOwner);
    connect(m_stream, &LogStream::received, this, &LogDownload::write);
    connect(m_stream, &LogStream::finished, this, &LogDownload::finish);
}

void LogDownload::write(const QList<LogPiece> &pieces)
{
    for (const LogPiece &piece : pieces) {
        m_hasReceived = true;
        if (piece.source.isEmpty()) {
            m_file.write(piece.text);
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
        failToWrite();
    }
}

void LogDownload::writeLine(const QString &source, const QByteArray &line)
{
    m_file.write('[' + source.toUtf8() + "] " + line + '\n');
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
        m_file.write(m_fallback.toUtf8());
    for (const auto &[source, line] : m_openLines.asKeyValueRange()) {
        if (!line.isEmpty())
            writeLine(source, line);
    }
    if (m_file.commit())
        emit finished(fallsBack ? Content::Fallback : Content::WholeLog);
    else
        failToWrite();
}

void LogDownload::failToWrite()
{
    emit finished(badInput(Tr::tr("Cannot write %1: %2.").arg(m_file.fileName(), m_file.errorString())));
}

} // namespace gpuperch
