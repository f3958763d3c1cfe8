#pragma once

#include <QByteArray>
#include <QList>
#include <QString>

namespace gpuperch {

/// A terminal control sequence: ESC [ and what follows it.
struct ControlSequence
{
    struct Parameter
    {
        int value = -1;              ///< Negative if left out. At most 9999.
        bool isSubparameter = false; ///< It follows a colon.
    };

    char leader = 0;             ///< A character before the parameters, such as '?'.
    QList<Parameter> parameters; ///< Never empty.
    char intermediate = 0;
    char command = 0;

    [[nodiscard]] int at(qsizetype index) const { return qMax(0, parameters.value(index).value); }
    /// Returns the first parameter as a repeat count, which is at least 1.
    [[nodiscard]] int count() const { return qMax(1, at(0)); }
    /// Returns the sequence as a program would write it.
    [[nodiscard]] QByteArray bytes() const;
    [[nodiscard]] bool isPlain() const { return leader == 0 && intermediate == 0; }
};

/// Splits what a program writes to a terminal into text and commands, wherever its bytes were cut.
/// Bad UTF-8 becomes U+FFFD. Malformed escapes and command strings, such as window titles, are dropped. A line feed
/// ends any of them, so that a stray byte cannot swallow the rest of a log.
class EscapeParser
{
public:
    class Handler
    {
    public:
        virtual ~Handler() = default;
        /// Receives whole characters, none of which is a control character.
        virtual void print(QStringView text) = 0;
        virtual void control(char code) = 0;
        virtual void perform(const ControlSequence &sequence) = 0;
        /// `intermediate` is 0 if there is none.
        virtual void escape(char /*intermediate*/, char /*command*/) {}
    };

    void feed(QByteArrayView bytes, Handler &handler);

private:
    enum class State { Text, Escape, Sequence, CommandString };

    void take(char byte, Handler &handler);
    void takeMultibyte(uchar byte);
    void takeEscape(char byte, Handler &handler);
    void takeSequence(char byte, Handler &handler);
    void abandonCharacter();
    void flush(Handler &handler);

    State m_state = State::Text;
    QString m_text;
    char32_t m_character = 0;
    char32_t m_leastCharacter = 0; ///< Anything smaller has a shorter encoding.
    int m_missingBytes = 0;
    ControlSequence m_sequence;
    bool m_isMalformed = false;
};

} // namespace gpuperch
