#pragma once

#include "widgets/console/gridrow.h"
#include "widgets/console/terminalguard.h"

#include <QPoint>

#include <deque>
#include <memory>

class QKeyEvent;
struct VTermScreen;

namespace gpuperch {

/// The state of an xterm-like terminal, kept by libvterm, and the rows that have scrolled off it.
/// Rows are numbered from the first that it ever had.
class TerminalScreen
{
public:
    enum class CursorShape { Block, Underline, Bar };
    static constexpr qsizetype maxHistory = 5000;

    TerminalScreen();
    Q_DISABLE_COPY_MOVE(TerminalScreen)
    ~TerminalScreen();

    // Each of these returns what to send to the program.
    QByteArray feed(QByteArrayView output);
    [[nodiscard]] QByteArray press(const QKeyEvent &key);
    [[nodiscard]] QByteArray paste(QString text);

    /// Resizes the screen, within the limits of TerminalGuard::bounded().
    void resize(QSize size);
    [[nodiscard]] QSize size() const { return m_size; }

    [[nodiscard]] qint64 firstLine() const { return m_isAlternate ? screenLine() : m_droppedRows; }
    /// Returns the number of the screen's top row.
    [[nodiscard]] qint64 screenLine() const { return m_droppedRows + std::ssize(m_history); }
    [[nodiscard]] GridRow rowAt(qint64 line) const;
    /// Returns true while a full-screen program runs. Its screen has no history.
    [[nodiscard]] bool isAlternate() const { return m_isAlternate; }

    /// Returns the cursor's position relative to the screen's top left corner.
    [[nodiscard]] QPoint cursor() const;
    [[nodiscard]] bool isCursorVisible() const { return m_isCursorVisible; }
    [[nodiscard]] CursorShape cursorShape() const { return m_cursorShape; }

private:
    struct Callbacks;

    QSize m_size{80, 24};
    const std::unique_ptr<VTerm, void (*)(VTerm *)> m_terminal;
    VTermScreen *const m_screen;
    TerminalGuard m_guard;
    QByteArray m_input;
    std::deque<GridRow> m_history;
    qint64 m_droppedRows = 0;
    bool m_isAlternate = false;
    bool m_isCursorVisible = true;
    CursorShape m_cursorShape = CursorShape::Block;
};

} // namespace gpuperch
