#pragma once

#include <QByteArray>

namespace gpuperch::k8s {

/// Cuts a watch's stream into its lines, wherever the network has cut it into chunks.
class LineSplitter
{
public:
    enum class Outcome { Read, Stopped, TooLong };

    static constexpr qsizetype maxLineMebibytes = 16;

    explicit LineSplitter(qsizetype maxLineBytes = maxLineMebibytes * 1024 * 1024) : m_maxLineBytes(maxLineBytes) {}

    /// Calls `take` with each line that is now complete, trimmed and not empty, until it returns false. After any
    /// outcome but Read, the stream is of no more use.
    template <typename Take>
    [[nodiscard]] Outcome read(QByteArrayView chunk, const Take &take)
    {
        const qsizetype searched = m_rest.size();
        m_rest.append(chunk);
        qsizetype start = 0;
        for (qsizetype end = m_rest.indexOf('\n', searched); end >= 0; end = m_rest.indexOf('\n', start)) {
            if (end - start > m_maxLineBytes)
                return Outcome::TooLong;
            const QByteArrayView line = QByteArrayView(m_rest).sliced(start, end - start).trimmed();
            if (!line.isEmpty() && !take(line))
                return Outcome::Stopped;
            start = end + 1;
        }
        m_rest.remove(0, start);
        return m_rest.size() > m_maxLineBytes ? Outcome::TooLong : Outcome::Read;
    }

private:
    qsizetype m_maxLineBytes;
    QByteArray m_rest;
};

} // namespace gpuperch::k8s
