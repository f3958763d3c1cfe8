#include "base/escapeparser.h"

#include <algorithm>

namespace gpuperch {
namespace {

constexpr char escapeCode = '\x1b';
constexpr char cancelCode = '\x18';
constexpr char substituteCode = '\x1a';
constexpr char deleteCode = '\x7f';
constexpr qsizetype maxParameters = 32;
constexpr int maxParameterValue = 9999;

bool isPrintableAscii(char byte)
{
    return byte >= ' ' && byte <= '~';
}

} // namespace

QByteArray ControlSequence::bytes() const
{
    QByteArray text = "\x1b[";
    if (leader != 0)
        text += leader;
    for (qsizetype index = 0; index < parameters.size(); ++index) {
        const Parameter &parameter = parameters[index];
        if (index > 0)
            text += parameter.isSubparameter ? ':' : ';';
        if (parameter.value >= 0)
            text += QByteArray::number(parameter.value);
    }
    if (intermediate != 0)
        text += intermediate;
    return text + command;
}

void EscapeParser::feed(QByteArrayView bytes, Handler &handler)
{
    const char *const end = bytes.end();
    for (const char *next = bytes.begin(); next != end;) {
        if (m_state == State::Text && m_missingBytes == 0 && isPrintableAscii(*next)) {
            const char *const start = std::exchange(next, std::find_if_not(next, end, isPrintableAscii));
            m_text.append(QLatin1StringView(start, next));
        } else {
            take(*next++, handler);
        }
    }
    flush(handler);
}

void EscapeParser::take(char byte, Handler &handler)
{
    if (static_cast<uchar>(byte) >= 0x80) {
        if (m_state != State::CommandString) {
            m_state = State::Text;
            takeMultibyte(static_cast<uchar>(byte));
        }
        return;
    }
    abandonCharacter();
    if (byte == escapeCode) {
        flush(handler);
        m_state = State::Escape;
        m_sequence = {};
        m_isMalformed = false;
    } else if (byte == cancelCode || byte == substituteCode || (byte == '\a' && m_state == State::CommandString)) {
        m_state = State::Text;
    } else if (byte == '\n' || (byte < ' ' && m_state != State::CommandString)) {
        flush(handler);
        if (byte == '\n')
            m_state = State::Text;
        handler.control(byte);
    } else if (byte == deleteCode) {
        return;
    } else if (m_state == State::Text) {
        m_text.append(QLatin1Char(byte));
    } else if (m_state == State::Escape) {
        takeEscape(byte, handler);
    } else if (m_state == State::Sequence) {
        takeSequence(byte, handler);
    }
}

void EscapeParser::takeMultibyte(uchar byte)
{
    if (byte >= 0xc0 && byte < 0xf8) {
        abandonCharacter();
        m_missingBytes = byte >= 0xf0 ? 3 : byte >= 0xe0 ? 2 : 1;
        m_leastCharacter = byte >= 0xf0 ? 0x10000 : byte >= 0xe0 ? 0x800 : 0x80;
        m_character = byte & (0x3fU >> m_missingBytes);
    } else if (byte >= 0xf8 || m_missingBytes == 0) {
        abandonCharacter();
        m_text.append(QChar::ReplacementCharacter);
    } else {
        m_character = m_character << 6 | (byte & 0x3fU);
        if (--m_missingBytes > 0)
            return;
        if (m_character < m_leastCharacter || m_character > QChar::LastValidCodePoint
            || QChar::isSurrogate(m_character))
            m_text.append(QChar::ReplacementCharacter);
        else if (QChar::category(m_character) != QChar::Other_Control)
            m_text.append(QChar::fromUcs4(m_character));
    }
}

void EscapeParser::takeEscape(char byte, Handler &handler)
{
    if (byte < '0') {
        m_isMalformed |= std::exchange(m_sequence.intermediate, byte) != 0;
    } else if (m_sequence.intermediate == 0 && byte == '[') {
        m_state = State::Sequence;
    } else if (m_sequence.intermediate == 0 && std::string_view("]PX^_").find(byte) != std::string_view::npos) {
        m_state = State::CommandString;
    } else {
        m_state = State::Text;
        if (!m_isMalformed)
            handler.escape(m_sequence.intermediate, byte);
    }
}

void EscapeParser::takeSequence(char byte, Handler &handler)
{
    QList<ControlSequence::Parameter> &parameters = m_sequence.parameters;
    const bool isFirst = parameters.isEmpty();
    if (isFirst)
        parameters.emplace_back();

    if (byte >= '@') {
        m_state = State::Text;
        m_sequence.command = byte;
        if (!m_isMalformed)
            handler.perform(m_sequence);
    } else if (byte < '0') {
        m_isMalformed |= std::exchange(m_sequence.intermediate, byte) != 0;
    } else if (byte <= '9') {
        int &value = parameters.last().value;
        value = qMin(qMax(0, value) * 10 + (byte - '0'), maxParameterValue);
    } else if (byte <= ';' && parameters.size() < maxParameters) {
        parameters.append(ControlSequence::Parameter{.isSubparameter = byte == ':'});
    } else if (isFirst) {
        m_sequence.leader = byte;
    } else {
        m_isMalformed = true;
    }
}

void EscapeParser::abandonCharacter()
{
    if (std::exchange(m_missingBytes, 0) > 0)
        m_text.append(QChar::ReplacementCharacter);
}

void EscapeParser::flush(Handler &handler)
{
    if (m_text.isEmpty())
        return;
    handler.print(m_text);
    m_text.resize(0);
}

} // namespace gpuperch
