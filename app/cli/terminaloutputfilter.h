#pragma once

#include "base/escapeparser.h"

namespace gpuperch::cli {

/// Filters a job's output for the user's terminal, so that only text, colours and the redrawing of lines get through.
class TerminalOutputFilter : private EscapeParser::Handler
{
public:
    /// Returns the bytes that are safe to print. An escape that is cut off at the end is held until the next call.
    [[nodiscard]] QByteArray filter(QByteArrayView bytes)
    {
        m_parser.feed(bytes, *this);
        return std::exchange(m_passed, {});
    }

private:
    void print(QStringView text) override { m_passed += text.toUtf8(); }

    void control(char code) override
    {
        if (std::string_view("\b\t\n\r").find(code) != std::string_view::npos)
            m_passed += code;
    }

    void perform(const ControlSequence &sequence) override
    {
        if (sequence.isPlain() && std::string_view("mKA").find(sequence.command) != std::string_view::npos)
            m_passed += sequence.bytes();
    }

    EscapeParser m_parser;
    QByteArray m_passed;
};

} // namespace gpuperch::cli
