#include "base/shellwords.h"

#include <QRegularExpression>

namespace gpuperch {
namespace {

bool isOneOf(QChar character, QStringView characters)
{
    return characters.contains(character);
}

QString quoted(QString word)
{
    static const QRegularExpression harmless(uR"(\A[A-Za-z0-9_@%+=:,./-]+\z)"_s);
    if (harmless.match(word).hasMatch())
        return word;
    return u'\'' + word.replace(u'\'', uR"('\'')"_s) + u'\'';
}

bool startsWithAssignment(const QString &text)
{
    static const QRegularExpression assignment(uR"(\A\s*[A-Za-z_][A-Za-z0-9_]*=)"_s);
    return assignment.match(text).hasMatch();
}

struct Expansion
{
    qsizetype length = 0; ///< That of $NAME or ${NAME}; 0 if there is nothing to fill in.
    QString value;
};

Expansion expansionAt(QStringView text, QChar quote, const ScriptContext *script)
{
    static const QRegularExpression reference(uR"(\A\$(?|(\w+)|\{(\w+)\}))"_s);
    static const QRegularExpression oneWord(uR"(\A[^\s*?[]+\z)"_s);
    if (!script || text[0] != u'$' || quote == u'\'')
        return {};
    const QRegularExpressionMatch match = reference.match(text.left(256).toString());
    const auto known = script->variables.constFind(match.captured(1));
    // Without quotes, a shell would go on to split the value and match it against files.
    if (known == script->variables.cend() || (quote.isNull() && !known->contains(oneWord)))
        return {};
    return {match.capturedLength(), *known};
}

} // namespace

Result<ShellWords> splitShellWords(const QString &text, const ScriptContext *script)
{
    ShellWords result{.needsShell = startsWithAssignment(text)};
    std::optional<QString> word;
    const auto append = [&word](QStringView part) { (word ? *word : word.emplace()).append(part); };
    QChar quote;
    bool afterLineEnd = false;

    for (QStringView rest = text; !rest.isEmpty(); rest = rest.sliced(1)) {
        const QChar character = rest[0];
        const bool escapes = character == u'\\' && quote != u'\'' && rest.size() > 1
                             && (quote.isNull() || isOneOf(rest[1], u"\"\\$`\n"));
        if (escapes) {
            rest = rest.sliced(rest.sliced(1).startsWith(u"\r\n") ? 2 : 1);
            if (rest[0] != u'\n')
                append(rest.first(1));
        } else if (const Expansion expansion = expansionAt(rest, quote, script); expansion.length > 0) {
            append(expansion.value);
            rest = rest.sliced(expansion.length - 1);
        } else if (script && !word && character == u'#') {
            rest = rest.sliced(std::ranges::find(rest, u'\n') - rest.begin() - 1);
        } else if (!quote.isNull()) {
            result.hasVariables |= quote == u'"' && isOneOf(character, u"$`");
            if (character == quote)
                quote = QChar();
            else
                append(rest.first(1));
        } else if (character.isSpace()) {
            if (word)
                result.words.append(*std::exchange(word, std::nullopt));
            afterLineEnd |= character == u'\n' && !result.words.isEmpty();
        } else {
            result.hasVariables |= isOneOf(character, word ? u"$`" : u"$`~");
            result.hasSeveralCommands |= afterLineEnd || isOneOf(character, word ? u"|&;<>" : u"|&;<>#");
            result.needsShell |= isOneOf(character, u"()*?");
            result.hasCurlyQuotes |= isOneOf(character, u"“”„‘’");
            if (isOneOf(character, u"'\""))
                quote = character;
            append(rest.first(quote.isNull() ? 1 : 0));
        }
    }
    if (!quote.isNull())
        return badInput(Tr::tr("A %1 quote is never closed. Add the closing one.").arg(quote));
    if (word)
        result.words.append(*word);
    result.needsShell |= result.hasVariables || result.hasSeveralCommands;
    return result;
}

QString joinShellWords(const QStringList &words)
{
    QStringList parts;
    for (const QString &word : words)
        parts.append(quoted(word));
    return parts.join(u' ');
}

Result<QStringList> commandFromText(const QString &text)
{
    return splitShellWords(text).map([&text](const ShellWords &split) {
        // A script with a trap of its own has its own plan for signals.
        const QLatin1StringView trap = split.words.contains(u"trap") ? QLatin1StringView() : stopTrap;
        return split.needsShell ? QStringList{u"sh"_s, u"-c"_s, trap + text.trimmed()} : split.words;
    });
}

QString commandToText(const QStringList &words)
{
    const QString script = words.value(2).mid(words.value(2).startsWith(stopTrap) ? stopTrap.size() : 0);
    if (words.size() == 3 && commandFromText(script) == words)
        return script;
    const QString text = joinShellWords(words);
    // An empty pair of quotes keeps a shell from reading the first word as a variable.
    return startsWithAssignment(text) ? "''"_L1 + text : text;
}

QByteArray shellWord(QByteArray bytes)
{
    return '\'' + bytes.replace('\'', "'\\''") + '\'';
}

QByteArray shellCalls(const QByteArray &command, const QByteArrayList &words, const QByteArray &last)
{
    // Well within the least that Linux allows for a command's arguments.
    constexpr qsizetype callBytes = 64 * 1024;
    QByteArray script;
    QByteArray line;
    for (qsizetype index = 0; index < words.size(); ++index) {
        line += ' ' + words[index];
        if (line.size() > callBytes || index + 1 == words.size())
            script += command + std::exchange(line, {}) + ' ' + last + " || return\n";
    }
    return script;
}

} // namespace gpuperch
