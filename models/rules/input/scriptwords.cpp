#include "models/rules/input/scriptwords.h"

#include "base/text.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

constexpr int maxSubstitutionDepth = 8;

class ScriptLexer
{
public:
    explicit ScriptLexer(QString script) : m_script(std::move(script)) { readCommands(0); }

    [[nodiscard]] const QList<QList<ScriptWord>> &commands() const { return m_commands; }

private:
    // Within a substitution, it stops at the parenthesis that closes it.
    void readCommands(int depth)
    {
        QList<ScriptWord> command;
        QChar redirection;
        const auto endCommand = [&] {
            if (!command.isEmpty())
                m_commands.append(std::exchange(command, {}));
        };
        int parentheses = 0;
        for (; m_at < m_script.size(); ++m_at) {
            const QChar next = m_script[m_at];
            if (next == u')' && --parentheses < 0 && depth > 0)
                break;
            parentheses += next == u'(' ? 1 : 0;
            if (next == u'<' || next == u'>') {
                redirection = next;
            } else if (next == u'#') {
                m_at = (m_script + u'\n').indexOf(u'\n', m_at) - 1;
            } else if (isAt(u"\\\n")) {
                ++m_at;
            } else if (QStringView(u";&|()`\n").contains(next)) {
                // These also spell the redirections "&>", ">&" and ">|".
                if (redirection.isNull() && !isAt(u"&>"))
                    endCommand();
            } else if (!next.isSpace()) {
                const ScriptWord word = readWord(depth, std::exchange(redirection, {}));
                const bool isDescriptor = (isAt(u">") || isAt(u"<")) && word.text.size() == 1 && word.text[0].isDigit();
                if (!isDescriptor)
                    command.append(word);
                --m_at;
            }
        }
        endCommand();
    }

    ScriptWord readWord(int depth, QChar redirection)
    {
        const qsizetype start = m_at;
        QChar quote;
        for (; m_at < m_script.size(); ++m_at) {
            const QChar next = m_script[m_at];
            if (next == quote) {
                quote = {};
            } else if (quote == u'\'') {
                continue;
            } else if (next == u'\\') {
                ++m_at;
            } else if (isAt(u"$(") && depth < maxSubstitutionDepth) {
                m_at += 2;
                readCommands(depth + 1);
            } else if (quote.isNull() && (next == u'\'' || next == u'"')) {
                quote = next;
            } else if (quote.isNull() && (next.isSpace() || QStringView(u";&|()<>`").contains(next))) {
                break;
            }
        }
        m_at = std::min(m_at, m_script.size());
        return {m_script.sliced(start, m_at - start), start, redirection};
    }

    [[nodiscard]] bool isAt(QStringView text) const { return QStringView(m_script).sliced(m_at).startsWith(text); }

    const QString m_script;
    qsizetype m_at = 0;
    QList<QList<ScriptWord>> m_commands;
};

} // namespace

QList<QList<ScriptWord>> commandsInScript(const QString &script)
{
    return ScriptLexer(script).commands();
}

bool isShell(const QString &program)
{
    static const QRegularExpression shell(uR"((\A|/)(ba|da|z|a|k)?sh\z)"_s);
    return program.contains(shell);
}

qsizetype scriptIndexIn(const QStringList &words)
{
    static const QRegularExpression scriptOption(uR"(\A-[A-Za-z]*c[A-Za-z]*\z)"_s);
    static const QRegularExpression optionWithValue(uR"(\A([-+][A-Za-z]*[oO]|--rcfile|--init-file)\z)"_s);
    for (qsizetype shell = 0; shell < words.size(); ++shell) {
        if (!isShell(words[shell]))
            continue;
        bool hasScript = false;
        qsizetype index = shell + 1;
        for (; index < words.size() && (words[index].startsWith(u'-') || words[index].startsWith(u'+')); ++index) {
            hasScript |= words[index].contains(scriptOption);
            index += words[index].contains(optionWithValue) ? 1 : 0;
        }
        if (hasScript && index < words.size())
            return index;
    }
    return -1;
}

} // namespace gpuperch
