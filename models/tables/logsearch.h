#pragma once

#include "models/tables/logbuffer.h"

#include <map>
#include <optional>

namespace gpuperch {

/// Finds a text in a growing log, in any letter case, and tracks the current match. The buffer must outlive it.
class LogSearch
{
public:
    struct Match
    {
        qint64 line = 0;
        qsizetype index = 0; ///< Its index among the matches in its line.

        bool operator==(const Match &) const = default;
    };

    explicit LogSearch(const LogBuffer &buffer) : m_buffer(buffer) {}

    /// Sets the text to find, and searches the whole buffer.
    void setText(const QString &text);
    /// Updates the matches. Pass it what LogBuffer::append() returned.
    void update(const QList<qint64> &changedLines);

    /// Goes to the first match from that line on, or else to the last of all.
    void goNear(qint64 line);
    // goForward() and goBack() wrap around.
    void goForward();
    void goBack();

    [[nodiscard]] const QString &text() const { return m_text; }
    [[nodiscard]] QList<qsizetype> offsetsIn(qint64 line) const;
    [[nodiscard]] std::optional<Match> current() const { return m_current; }
    /// Returns the current match's number, counted from 1, or 0 if there is none.
    [[nodiscard]] qsizetype position() const;
    [[nodiscard]] qsizetype count() const { return m_count; }

private:
    void recount(qint64 line);

    const LogBuffer &m_buffer;
    QString m_text;
    std::map<qint64, qsizetype> m_countByLine;
    qsizetype m_count = 0;
    std::optional<Match> m_current;
};

} // namespace gpuperch
