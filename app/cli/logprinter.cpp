#include "app/cli/logprinter.h"

#include "base/text.h"

#include <QDateTime>

namespace gpuperch::cli {

void LogPrinter::print(const QList<LogPiece> &pieces)
{
    QByteArray text;
    for (const LogPiece &piece : pieces) {
        if (m_isInLine && piece.source != m_source)
            text += '\n';
        if (!m_isInLine || piece.source != m_source)
            text += prefixOf(piece);
        text += piece.text;
        m_source = piece.source;
        m_isInLine = !piece.text.endsWith('\n');
    }
    m_write(m_isTerminal ? m_harmless.filter(text) : text);
}

void LogPrinter::follow(const LogStream *stream, const Callback<void> &done, const QString &label)
{
    QObject::connect(stream, &LogStream::received, stream, [this, done, label](QList<LogPiece> pieces) {
        for (LogPiece &piece : pieces)
            piece.source = (label + u' ' + piece.source).trimmed();
        print(pieces);
        if (const Result<void> written = outputOutcome(); !written)
            done(written);
    });
    QObject::connect(stream, &LogStream::waiting, stream, [label](const QString &reason) {
        if (!reason.isEmpty())
            note(label.isEmpty() ? reason : label + ": "_L1 + reason);
    });
    QObject::connect(stream, &LogStream::finished, stream, done);
}

QByteArray LogPrinter::prefixOf(const LogPiece &piece) const
{
    const QString source = piece.source.isEmpty() ? QString() : u'[' + piece.source + "] "_L1;
    if (!m_hasTimes || piece.nanoseconds == 0)
        return source.toUtf8();
    return (source + QDateTime::fromMSecsSinceEpoch(piece.nanoseconds / 1'000'000, Qt::UTC).toString(Qt::ISODateWithMs)
            + u' ')
        .toUtf8();
}

} // namespace gpuperch::cli
