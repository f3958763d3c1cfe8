#pragma once

#include "models/tables/logbuffer.h"

#include <map>
#include <optional>

namespace gpuperch {

/// The places in a growing log that have some text, in any letter case, and the one that the user is at.
class LogSearch
{
public:
    struct Match
    {
        qint64 line = 0;
        qsizetype index = 0; ///< Among those of its line.

        bool operator==(const Match &) const = default;
    };

    explicit LogSearch(const LogBuffer &buffer) : m_buffer(buffer) {}

    /// Looks through the whole buffer.
    void setText(const QString &text);
    /// Takes what LogBuffer::append() returned.
    void update(const QList<qint64> &changedLines);

    /// Goes to the first match from that line on, or else to the last of all.
    void goNear(qint64 line);
    /// These wrap around.
    void goForward();
    void goBack();

    [[nodiscard]] const QString &text() const { return m_text; }
    [[nodiscard]] QList<qsizetype> offsetsIn(qint64 line) const;
    [[nodiscard]] std::optional<Match> current() const { return m_current; }
    /// From 1, or 0 without a current match.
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
