#pragma once

#include "base/escapeparser.h"

#include <QSize>

#include <functional>

struct VTerm;

namespace gpuperch {

/// Filters a program's output for libvterm 0.1, which trusts its input: `cat` of a binary file can crash or hang it.
/// The output is parsed here first, and passed on only in forms that the library copes with. `terminal` must outlive
/// it.
class TerminalGuard : private EscapeParser::Handler
{
public:
    /// libvterm lacks the command to clear the scrollback, so `clearHistory` is called for it.
    TerminalGuard(VTerm *terminal, std::function<void()> clearHistory);

    void feed(QByteArrayView bytes) { m_parser.feed(bytes, *this); }
    void resize(QSize size);
    /// Returns the nearest size that is safe for libvterm.
    [[nodiscard]] static QSize bounded(QSize size);

private:
    void print(QStringView text) override;
    void control(char code) override;
    void perform(const ControlSequence &sequence) override;
    void escape(char intermediate, char command) override;

    void pass(QByteArrayView bytes);
    void keepCursorOnScreen();

    VTerm *const m_terminal;
    const std::function<void()> m_clearHistory;
    EscapeParser m_parser;
    char32_t m_lastCharacter = U' ';
    int m_marks = 0; ///< The combining marks on m_lastCharacter.
};

} // namespace gpuperch
