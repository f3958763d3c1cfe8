#include "models/tables/logsearch.h"

namespace gpuperch {

void LogSearch::setText(const QString &text)
{
    m_text = text;
    m_countByLine.clear();
    m_count = 0;
    m_current.reset();
    for (qint64 line = m_buffer.firstLine(); line < m_buffer.endLine(); ++line)
        recount(line);
}

void LogSearch::update(const QList<qint64> &changedLines)
{
    while (!m_countByLine.empty() && m_countByLine.begin()->first < m_buffer.firstLine())
        m_count -= m_countByLine.extract(m_countByLine.begin()).mapped();
    for (const qint64 line : changedLines)
        recount(line);
    if (m_current && (!m_countByLine.contains(m_current->line) || m_current->index >= m_countByLine[m_current->line]))
        m_current.reset();
}

void LogSearch::goNear(qint64 line)
{
    m_current.reset();
    if (const auto found = m_countByLine.lower_bound(line); found != m_countByLine.end())
        m_current = Match{found->first, 0};
    else
        goBack();
}

void LogSearch::goForward()
{
    if (m_countByLine.empty())
        return;
    if (m_current && ++m_current->index < m_countByLine[m_current->line])
        return;
    const auto next = m_current ? m_countByLine.upper_bound(m_current->line) : m_countByLine.end();
    m_current = Match{(next == m_countByLine.end() ? m_countByLine.begin() : next)->first, 0};
}

void LogSearch::goBack()
{
    if (m_countByLine.empty())
        return;
    if (m_current && --m_current->index >= 0)
        return;
    const auto here = m_current ? m_countByLine.find(m_current->line) : m_countByLine.begin();
    const auto [line, count] = *std::prev(here == m_countByLine.begin() ? m_countByLine.end() : here);
    m_current = Match{line, count - 1};
}

QList<qsizetype> LogSearch::offsetsIn(qint64 line) const
{
    QList<qsizetype> offsets;
    if (m_text.isEmpty())
        return offsets;
    const QString &text = m_buffer.line(line).text;
    for (qsizetype offset = text.indexOf(m_text, 0, Qt::CaseInsensitive); offset >= 0;
         offset = text.indexOf(m_text, offset + m_text.size(), Qt::CaseInsensitive))
        offsets.append(offset);
    return offsets;
}

qsizetype LogSearch::position() const
{
    if (!m_current)
        return 0;
    qsizetype before = m_current->index;
    for (auto entry = m_countByLine.begin(); entry->first < m_current->line; ++entry)
        before += entry->second;
    return before + 1;
}

void LogSearch::recount(qint64 line)
{
    if (const auto old = m_countByLine.extract(line))
        m_count -= old.mapped();
    if (const qsizetype count = offsetsIn(line).size(); count > 0) {
        m_countByLine.emplace(line, count);
        m_count += count;
    }
}

} // namespace gpuperch
