#include "models/rules/output/pathmentions.h"

#include "base/shellwords.h"
#include "base/text.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/scriptwords.h"

#include <QDir>
#include <QHash>
#include <QRegularExpression>

namespace gpuperch {

namespace {

constexpr int maxScriptDepth = 4;

QString tidyPath(const QString &path)
{
    const qsizetype start = isUrl(path) ? path.indexOf("://"_L1) + 3 : 0;
    return path.first(start) + QDir::cleanPath(path.sliced(start));
}

/// Some of one of textsOf().
struct Piece
{
    QString content;
    qsizetype text = 0;
    qsizetype start = 0;
    bool isInScript = false;
    QChar redirection;

    [[nodiscard]] Piece from(qsizetype offset, qsizetype length = -1) const
    {
        return {content.mid(offset, length), text, start + offset, isInScript};
    }
    [[nodiscard]] bool isQuoted() const
    {
        return isInScript && (content.startsWith(u'\'') || content.startsWith(u'"'));
    }
    [[nodiscard]] Piece unquoted() const { return isQuoted() ? from(1, content.size() - 2) : *this; }
};

QList<Piece> piecesOf(const QList<ScriptWord> &command, const Piece &script)
{
    QList<Piece> pieces;
    for (const ScriptWord &word : command)
        pieces.append({word.text, script.text, script.start + word.start, true, word.redirection});
    return pieces;
}

class MentionScanner
{
public:
    explicit MentionScanner(const JobSpec &spec) : m_logDir(effectiveLogDir(spec))
    {
        m_workingDir = add({spec.workingDir, workingDirText}, PathUse::WorkingDir, true);
        // PyTorch's images start there, which is why volumes are mounted there.
        if (const QString usual = u"/workspace"_s;
            spec.workingDir.isEmpty() && std::ranges::count(spec.volumes, usual, &Volume::mountPath) > 0)
            m_workingDir = append({.use = PathUse::WorkingDir, .rest = usual, .text = workingDirText});
        if (spec.hasBoard)
            m_variables[u"TENSORBOARD_LOG_DIR"_s] = add({spec.logDir, logDirText}, PathUse::Logs, true);
        scanProcess(spec.environment, spec.words, spec.replacesEntrypoint);
        for (const Role &role : spec.roles)
            scanProcess(role.environment, role.command, true);
        const auto hasCommand = [](const Role &role) { return !role.command.isEmpty(); };
        if (spec.words.isEmpty() && std::ranges::none_of(spec.roles, hasCommand))
            noteProgram();
        doubtCheckpointFolders();
    }

    [[nodiscard]] const QList<PathMention> &mentions() const { return m_mentions; }

private:
    void scanProcess(const QList<Variable> &variables, const QStringList &words, bool startsWithProgram)
    {
        m_command = 0;
        static const QRegularExpression option(uR"((\A|\s)--[A-Za-z][\w.-]*[= ])"_s);
        for (const Variable &variable : variables) {
            const Piece value{variable.value, m_nextText++};
            if (!variable.value.contains(option)) {
                m_variables[variable.name] = addValueOf(variable.name, value);
                continue;
            }
            // It holds options for a launcher script to pass on.
            for (const QList<ScriptWord> &command : commandsInScript(variable.value))
                scanArguments(piecesOf(command, value), {});
        }
        QList<Piece> pieces;
        for (const QString &word : words)
            pieces.append({word, m_nextText++});
        // Most entry points run their arguments, and then the first is no option.
        if (!startsWithProgram && words.value(0).startsWith(u'-'))
            pieces.prepend(Piece{u"entrypoint"_s});
        scanCommand(pieces, 0);
    }

    void scanScript(const Piece &script, int depth)
    {
        const qsizetype outerDir = m_workingDir;
        for (const QList<ScriptWord> &command : commandsInScript(script.content))
            scanCommand(piecesOf(command, script), depth + 1);
        m_workingDir = outerDir;
    }

    void scanCommand(QList<Piece> words, int depth)
    {
        ++m_command;
        static const QRegularExpression descriptor(uR"(\A(\d|-)\z)"_s);
        for (const Piece &word : std::as_const(words)) {
            if (!word.redirection.isNull() && !word.content.contains(descriptor))
                markFile(add(word, word.redirection == u'>' ? PathUse::Output : PathUse::Input, true));
        }
        words.removeIf([](const Piece &word) { return !word.redirection.isNull(); });
        dropPrefixes(words);
        if (words.isEmpty())
            return;

        QStringList contents;
        std::ranges::transform(words, std::back_inserter(contents), &Piece::content);
        const qsizetype script = depth < maxScriptDepth ? scriptIndexIn(contents) : -1;
        const QString utility = contents.first().section(u'/', -1);
        if (script >= 0) {
            scanScript(words[script].unquoted(), depth);
            scanArguments(words.sliced(script + 1), {});
        } else if (useOfOperand(utility, true) != PathUse::Unknown) {
            scanOperands(words.sliced(1), utility);
        } else {
            scanProgram(words, contents);
        }
    }

    // Keywords, wrappers and assignments.
    void dropPrefixes(QList<Piece> &words)
    {
        static const QRegularExpression assignment(uR"(\A([A-Za-z_]\w*)=)"_s);
        static const QStringList prefixes =
            u"if then else elif fi while until do done esac ! { } exec env export time nohup"_s.split(u' ');
        for (; !words.isEmpty(); words.removeFirst()) {
            const Piece &word = words.first();
            if (const QRegularExpressionMatch match = assignment.match(word.content); match.hasMatch())
                m_variables[match.captured(1)] = addValueOf(match.captured(1), word.from(match.capturedEnd()));
            else if (!prefixes.contains(word.content))
                break;
        }
    }

    void scanOperands(const QList<Piece> &operands, const QString &utility)
    {
        for (qsizetype index = 0; index < operands.size(); ++index) {
            const Piece &operand = operands[index];
            const PathUse use = useOfOperand(utility, index == operands.size() - 1);
            const bool isNumber = operand.content.toInt() != 0;
            if (operand.content.startsWith(u'-') || isNumber)
                continue;
            const qsizetype added = add(operand, use, use != PathUse::Neutral);
            if (use == PathUse::WorkingDir)
                m_workingDir = added;
            else if (utility == u"touch" || utility == u"tee")
                markFile(added);
            else if (added >= 0 && utility == u"mkdir")
                m_mentions[added].isMkdir = true;
        }
    }

    void scanProgram(QList<Piece> words, const QStringList &contents)
    {
        if (contents.first() != u"for" && contents.first() != u"case")
            noteProgram();
        const auto script = std::ranges::find_if(contents, isCodeFile);
        QString program = (script == contents.end() ? contents.first() : *script).section(u'/', -1);
        if (contents.first().contains(u'/'))
            markFile(add(words.first(), PathUse::Input, true));
        if (contents.first().section(u'/', -1).startsWith("python"_L1) && words.size() > 2) {
            if (const qsizetype code = contents.indexOf("-c"_L1) + 1; code > 0 && code < 4 && code < words.size())
                scanPython(words.takeAt(code).unquoted());
            if (const qsizetype module = contents.indexOf("-m"_L1) + 1; module > 0 && module < 4) {
                program = contents.value(module);
                if (m_workingDir >= 0)
                    m_mentions[m_workingDir].hasModule = true;
            }
        }
        scanArguments(words.sliced(1), program);
    }

    void scanArguments(const QList<Piece> &arguments, const QString &program)
    {
        static const QRegularExpression keyed(uR"(\A['"]?([-+]{0,2}[A-Za-z_][\w.-]*)=)"_s);
        QString option;
        for (const Piece &argument : arguments) {
            const QString key = std::exchange(option, {});
            if (const QRegularExpressionMatch match = keyed.match(argument.content); match.hasMatch())
                addValueOf(match.captured(1), argument.from(match.capturedEnd()), program);
            else if (argument.content.startsWith(u'-'))
                option = argument.content;
            else
                addValueOf(key, argument, program);
        }
    }

    void scanPython(const Piece &code)
    {
        static const QRegularExpression literal(uR"((?:(\w+)\s*=\s*)?f?(['"])([^'"\n\\]*)\2(\s*,\s*['"][wax])?)"_s);
        static const QRegularExpression call(uR"((\w+)\((?:[^()]|\([^()]*\))*\z)"_s);
        for (const QRegularExpressionMatch &match : literal.globalMatch(code.content)) {
            Piece value = code.from(match.capturedStart(3), match.capturedLength(3));
            value.isInScript = false;
            const QString function = call.match(code.content.first(match.capturedStart()).right(200)).captured(1);
            if (function == u"open")
                markFile(add(value, match.hasCaptured(4) ? PathUse::Output : PathUse::Input, true));
            else if (function == u"makedirs" || function == u"mkdir")
                add(value, PathUse::Output, true);
            else
                addValueOf(match.hasCaptured(1) ? match.captured(1) : function, value);
        }
    }

    qsizetype addValueOf(const QString &key, const Piece &value, const QString &program = {})
    {
        static const QRegularExpression setting(uR"(\A['"]?([\d.e-]+\d|\d|true|false|none|null|no|auto)['"]?\z)"_s,
                                                QRegularExpression::CaseInsensitiveOption);
        if (value.content.contains(setting))
            return -1;
        const qsizetype added = add(value, useOfKey(key, program), takesPath(key));
        if (added < 0)
            return added;
        m_mentions[added].isOption = true;
        if (m_mentions[added].use == PathUse::Output && namesOutput(key))
            m_namedOutputs.append(m_mentions[added].path);
        else if (m_mentions[added].use == PathUse::Output && mayNameWeights(key))
            m_checkpointFolders.append(added);
        return added;
    }

    void doubtCheckpointFolders()
    {
        for (const qsizetype index : std::as_const(m_checkpointFolders)) {
            const auto holdsIt = [this, index](const QString &output) {
                return isWithin(m_mentions[index].path, output);
            };
            if (!m_namedOutputs.isEmpty() && std::ranges::none_of(m_namedOutputs, holdsIt))
                m_mentions[index].use = PathUse::Checkpoint;
        }
    }

    /// Gives the position of the new mention, or -1 if `value` is no path that can be resolved.
    qsizetype add(const Piece &value, PathUse use, bool isSurelyPath)
    {
        // A variable may start it, even inside quotes that end before the rest.
        static const QRegularExpression variable(uR"(\A(?|"\$\{?(\w+)\}?"(?=/)|\$\{(\w+)\}|\$(\w+)))"_s);
        static const QRegularExpression fixedPart(
            uR"(\A(?:[a-z][a-z0-9]*://[^/$'"\s]*)?(?:[^$*?{\[%'",:\\\n]++|[,:](?!/))*+)"_s);
        const bool opensQuote = value.isQuoted() && !value.content.contains(variable);
        const Piece inner = value.from(opensQuote ? 1 : 0);
        const QRegularExpressionMatch named = variable.match(inner.content);
        const QString after = inner.content.sliced(named.hasMatch() ? named.capturedEnd() : 0);
        QString fixed = fixedPart.match(after).captured();
        const QChar stop = fixed.size() < after.size() ? after[fixed.size()] : QChar();
        const bool varies = !stop.isNull() && QStringView(u"$*?{[%\\").contains(stop);
        if (varies)
            fixed.truncate(std::max<qsizetype>(fixed.lastIndexOf(u'/'), 0));
        while (fixed.size() > 1 && fixed.endsWith(u'/'))
            fixed.chop(1);

        PathMention mention{.tail = varies ? after.sliced(fixed.size()) : QString(),
                            .use = use,
                            .command = m_command,
                            .rest = fixed,
                            .text = value.text,
                            .start = inner.start,
                            .length = inner.content.size() - after.size() + fixed.size(),
                            .needsQuotes =
                                value.isInScript && !opensQuote && !after.contains(u'"') && !after.contains(u'\'')};
        if (named.hasMatch()) {
            mention.base = m_variables.value(named.captured(1), -1);
            if (mention.base < 0 || !m_mentions[mention.base].tail.isEmpty() || (!fixed.isEmpty() && fixed[0] != u'/'))
                return -1;
        } else if (!fixed.startsWith(u'/') && !isUrl(fixed)) {
            mention.base = m_workingDir;
            if (mention.base < 0 || after.startsWith(u'/') || after.startsWith(u'~') || stop == u':'
                || !isRelativePath(mention, isSurelyPath))
                return -1;
        }
        return append(mention);
    }

    // "org/model" names something on a hub as often as a folder.
    [[nodiscard]] bool isRelativePath(const PathMention &mention, bool isSurelyPath) const
    {
        const QString &text = mention.rest;
        if (text.isEmpty())
            return mention.isWritten() && !mention.tail.isEmpty() && (isSurelyPath || hasExtension(mention.tail));
        const bool isKnownFile = isCodeFile(text) || isDataFile(text) || isModelFile(text);
        return isSurelyPath || isKnownFile || text.section(u'/', 0, 0) == u"." || text.startsWith("../"_L1)
               || (mention.isWritten() && (text.contains(u'/') || hasExtension(text) || !mention.tail.isEmpty()))
               || isWithin(m_logDir, m_mentions[mention.base].path + u'/' + text);
    }

    qsizetype append(PathMention mention)
    {
        static const QRegularExpression webAddress(uR"(\A(https?|ftp|git|tcp|grpc|env|redis)://)"_s);
        mention.path = tidyPath(mention.base < 0 ? mention.rest : m_mentions[mention.base].path + u'/' + mention.rest);
        if (mention.path.contains(webAddress))
            return -1;
        const bool isFolder = mention.use == PathUse::WorkingDir || mention.text == logDirText;
        mention.isFile = mention.tail.isEmpty() && !isFolder && hasExtension(mention.path);
        const bool isVague = mention.use == PathUse::Unknown || mention.use == PathUse::Neutral;
        if (mention.isFile
            && ((isVague && isDataFile(mention.path)) || (mention.use != PathUse::Output && isCodeFile(mention.path))))
            mention.use = PathUse::Input;
        m_mentions.append(mention);
        return m_mentions.size() - 1;
    }

    void markFile(qsizetype index)
    {
        if (index >= 0)
            m_mentions[index].isFile = m_mentions[index].tail.isEmpty();
    }

    void noteProgram()
    {
        if (m_workingDir >= 0)
            m_mentions[m_workingDir].hasProgram = true;
    }

    const QString m_logDir;
    QList<PathMention> m_mentions;
    QHash<QString, qsizetype> m_variables;
    QStringList m_namedOutputs;
    QList<qsizetype> m_checkpointFolders;
    qsizetype m_workingDir = -1;
    qsizetype m_nextText = logDirText + 1;
    int m_command = 0;
};

} // namespace

bool isUrl(const QString &path)
{
    return path.contains("://"_L1);
}

QList<QString *> textsOf(JobSpec &spec)
{
    QList<QString *> texts{&spec.workingDir, &spec.logDir};
    const auto addProcess = [&texts](QList<Variable> &variables, QStringList &words) {
        for (Variable &variable : variables)
            texts.append(&variable.value);
        for (QString &word : words)
            texts.append(&word);
    };
    addProcess(spec.environment, spec.words);
    for (Role &role : spec.roles)
        addProcess(role.environment, role.command);
    return texts;
}

QList<PathMention> pathMentionsIn(const JobSpec &spec)
{
    return MentionScanner(spec).mentions();
}

void redirectMentions(JobSpec &spec, const QList<PathMention> &mentions, const QStringList &targets)
{
    QList<std::pair<PathMention, QString>> changes;
    for (qsizetype index = 0; index < mentions.size(); ++index) {
        const PathMention &mention = mentions[index];
        const QString meant = mention.base < 0 ? mention.path : tidyPath(targets[mention.base] + u'/' + mention.rest);
        if (meant == targets[index])
            continue;
        const QString path = mention.needsQuotes ? joinShellWords({targets[index]}) : targets[index];
        changes.append({mention, mention.rest.isEmpty() && mention.length == 0 ? path + u'/' : path});
    }
    // From the end, so that no change shifts another.
    std::ranges::sort(changes, std::greater(), [](const auto &change) { return change.first.start; });
    const QList<QString *> texts = textsOf(spec);
    for (const auto &[mention, path] : std::as_const(changes))
        texts[mention.text]->replace(mention.start, mention.length, path);
}

} // namespace gpuperch
