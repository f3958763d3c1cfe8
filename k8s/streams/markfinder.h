#pragma once

#include <QByteArray>

namespace gpuperch::k8s {

/// Finds a mark in a stream of bytes, wherever the stream's pieces are cut.
class MarkFinder
{
public:
    explicit MarkFinder(QByteArray mark) : m_mark(std::move(mark)) {}

    struct Part
    {
        QByteArray bytes;
        bool endsAtMark = false;
    };

    void append(const QByteArray &piece) { m_bytes += piece; }

    /// Returns the bytes before the next mark, which is dropped. Bytes that may be the start of one are kept back.
    [[nodiscard]] Part take()
    {
        if (const qsizetype start = m_bytes.indexOf(m_mark); start >= 0)
            return {takeFirst(start, m_mark.size()), true};
        qsizetype kept = std::min(m_bytes.size(), m_mark.size() - 1);
        while (kept > 0 && !m_bytes.endsWith(QByteArrayView(m_mark).first(kept)))
            --kept;
        return {takeFirst(m_bytes.size() - kept, 0)};
    }

    [[nodiscard]] bool isEmpty() const { return m_bytes.isEmpty(); }
    /// Returns and clears the bytes that were kept back.
    [[nodiscard]] QByteArray takeRest() { return std::exchange(m_bytes, {}); }

private:
    QByteArray takeFirst(qsizetype size, qsizetype skipped)
    {
        QByteArray first = std::exchange(m_bytes, m_bytes.sliced(size + skipped));
        first.truncate(size);
        return first;
    }

    QByteArray m_mark;
    QByteArray m_bytes;
};

} // namespace gpuperch::k8s
