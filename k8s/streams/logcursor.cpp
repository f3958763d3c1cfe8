#include "k8s/streams/logcursor.h"

#include "base/text.h"

#include <QDateTime>

namespace gpuperch::k8s {

namespace {

constexpr qint64 nanosecondsPerSecond = 1'000'000'000;
constexpr qsizetype longestStamp = 35;
constexpr qsizetype dateLength = 19;

} // namespace

qint64 LogCursor::resumeFrom() const
{
    return std::max<qint64>(m_newest / nanosecondsPerSecond - 1, 0);
}

void LogCursor::beginReading()
{
    m_stamp.clear();
    m_remark.clear();
    m_isInLine = false;
    m_isResuming = m_newest > 0;
    m_toSkip.clear();
    for (size_t index = 0; index < m_given.size(); ++index)
        m_toSkip[m_given[index].nanoseconds].append(m_dropped + static_cast<qsizetype>(index));
}

QList<LogPiece> LogCursor::read(QByteArrayView bytes)
{
    QList<LogPiece> pieces;
    while (!bytes.isEmpty()) {
        if (!m_isInLine) {
            const char next = bytes.front();
            bytes = bytes.sliced(1);
            if (next == ' ' && m_stamp.size() > dateLength && m_stamp[10] == 'T')
                beginLine(nanosecondsIn(std::exchange(m_stamp, {})));
            else if (m_stamp += next; next == '\n' || m_stamp.size() > longestStamp)
                m_remark += std::exchange(m_stamp, {}).left(std::max<qsizetype>(500 - m_remark.size(), 0));
            continue;
        }
        const qsizetype newline = bytes.indexOf('\n');
        const QByteArrayView part = newline < 0 ? bytes : bytes.first(newline + 1);
        bytes = bytes.sliced(part.size());
        m_isInLine = newline < 0;
        const qsizetype start = std::exchange(m_lineBytes, m_lineBytes + part.size());
        if (m_entry < m_dropped)
            continue;
        Given &given = m_given[static_cast<size_t>(m_entry - m_dropped)];
        if (m_lineBytes > given.bytes)
            pieces.append(
                {{}, part.sliced(std::exchange(given.bytes, m_lineBytes) - start).toByteArray(), given.nanoseconds});
    }
    return pieces;
}

void LogCursor::beginLine(qint64 nanoseconds)
{
    m_isInLine = true;
    m_lineBytes = 0;
    if (const auto again = m_toSkip.find(nanoseconds); again != m_toSkip.end() && !again->isEmpty()) {
        m_entry = again->takeFirst();
        return;
    }
    // Before the tail that was first asked for.
    if (m_isResuming && nanoseconds < m_first) {
        m_entry = -1;
        return;
    }
    m_first = m_first == 0 ? nanoseconds : m_first;
    m_newest = std::max(m_newest, nanoseconds);
    for (; !m_given.empty() && m_given.front().nanoseconds < resumeFrom() * nanosecondsPerSecond; ++m_dropped)
        m_given.pop_front();
    m_entry = m_dropped + static_cast<qsizetype>(m_given.size());
    m_given.push_back({nanoseconds});
}

// As in 2026-01-02T03:04:05.678901234Z; a node in another time zone gives its offset instead of the Z.
qint64 LogCursor::nanosecondsIn(QByteArrayView stamp)
{
    QByteArrayView rest = stamp.sliced(dateLength);
    qint64 fraction = 0;
    if (rest.startsWith('.')) {
        rest = rest.sliced(1);
        for (qint64 unit = nanosecondsPerSecond / 10; !rest.isEmpty() && rest.front() >= '0' && rest.front() <= '9';
             unit /= 10) {
            fraction += (rest.front() - '0') * unit;
            rest = rest.sliced(1);
        }
    }
    if (const QByteArray second = stamp.first(dateLength).toByteArray().append(rest); second != m_lastSecond) {
        m_lastSecond = second;
        const qint64 parsed = QDateTime::fromString(QString::fromLatin1(second), Qt::ISODate).toSecsSinceEpoch();
        m_lastSecondValue = std::clamp<qint64>(parsed, 0, 9'000'000'000);
    }
    return m_lastSecondValue * nanosecondsPerSecond + fraction;
}

} // namespace gpuperch::k8s
