#pragma once

#include "models/tables/logsearch.h"
#include "widgets/console/gridview.h"

namespace gpuperch {

/// Shows the newest lines of a log, and searches them.
class LogView : public GridView
{
    Q_OBJECT

public:
    LogView();

    void append(const QList<LogPiece> &pieces);
    /// Empties the view for another log, and keeps the search.
    void clear();
    /// Sets a remark above the first line. Once lines have been dropped, a note about that replaces it.
    void setHeading(const QString &heading);
    /// Returns the number of lines, including those that were dropped.
    [[nodiscard]] qint64 lineCount() const { return m_buffer.endLine(); }

    void find(const QString &text);
    void findNext();
    void findPrevious();
    [[nodiscard]] const LogSearch &search() const { return m_search; }

protected:
    [[nodiscard]] qint64 firstLine() const override;
    [[nodiscard]] qint64 endLine() const override { return m_buffer.endLine(); }
    [[nodiscard]] GridRow rowAt(qint64 line) const override;
    [[nodiscard]] QString wholeLine(qint64 line) const override;
    [[nodiscard]] int widestRow() const override;
    [[nodiscard]] QList<Highlight> highlightsIn(qint64 line, const GridRow &row) const override;

    void keyPressEvent(QKeyEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    [[nodiscard]] QString heading() const;
    [[nodiscard]] QString prefixOf(const LogLine &line) const;
    void revealMatch();

    LogBuffer m_buffer;
    LogSearch m_search{m_buffer};
    QString m_heading;
    int m_widestText = 0;
    int m_prefixWidth = 0;
};

} // namespace gpuperch
