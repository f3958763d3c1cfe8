#include "models/formats/imports/pastedcommand.h"

#include "base/shellwords.h"
#include "base/text.h"
#include "models/formats/flags/runaiwords.h"
#include "models/formats/imports/importedfile.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

// Without it, a few lines that each repeat the one before could fill the memory.
constexpr qsizetype maxVariableLength = 1024;

// Lines that prepare a script, a prompt, the program with any path, options, and the first word of the command.
QRegularExpressionMatch startOf(const QString &text)
{
    static const QRegularExpression start(
        uR"(\A[\s\x{FEFF}]*+(?<preamble>(?:(?:#|set\s+[-+]|(?:export\s+)?[A-Za-z_]\w*=)[^\n]*\n\s*)*+))"
        uR"((?:[$%>]\s+)?(?:\S*/)?(?:runai|gpuperch|run)(?<options>(?:\s+-\S+\s+\S+)*)\s+(?<verb>[\w-]+)(?=\s|\z))"_s);
    const QRegularExpressionMatch match = start.match(text);
    const QString verb = match.captured(u"verb");
    return verb == u"submit" || startsRunaiCommand(verb) ? match : QRegularExpressionMatch();
}

ScriptContext contextFrom(const QString &preamble)
{
    static const QRegularExpression assignment(uR"(^\s*+(?:export\s+)?([A-Za-z_]\w*)=(.*))"_s,
                                               QRegularExpression::MultilineOption);
    ScriptContext script;
    for (const QRegularExpressionMatch &match : assignment.globalMatch(preamble)) {
        const Result<ShellWords> value = splitShellWords(match.captured(2), &script);
        const bool isPlain = value && !value->hasVariables && !value->hasSeveralCommands && value->words.size() <= 1;
        if (isPlain && value->words.value(0).size() <= maxVariableLength)
            script.variables.insert(match.captured(1), value->words.value(0));
        else
            script.variables.remove(match.captured(1));
    }
    return script;
}

Result<ShellWords> wordsOfOneCommand(const QString &text, const ScriptContext &script)
{
    // Pages and terminals add spaces after a continuation's backslash, and blank lines after it.
    static const QRegularExpression continuation(uR"(\\[ \t]*\r?\n\s*)"_s);
    Result<ShellWords> split = splitShellWords(text, &script);
    if (split && split->hasSeveralCommands)
        split = splitShellWords(QString(text).replace(continuation, u" "_s), &script);
    if (split && split->hasSeveralCommands)
        return badInput(Tr::tr("Give one command, without a pipe or redirection. Each line but the last must end in a "
                               "backslash."));
    if (split && split->hasCurlyQuotes)
        return badInput(Tr::tr("It has curly quotes (“ ” or ‘ ’), which a shell does not take for quotes. Replace them "
                               "with straight ones."));
    return split;
}

} // namespace

bool isPastedCommand(const QString &text)
{
    return startOf(text).hasMatch();
}

Result<SubmitLine> parsePastedCommand(const QString &text)
{
    if (const Result<void> fits = checkDescriptionSize(text); !fits)
        return failure(fits.error());
    const QRegularExpressionMatch start = startOf(text);
    if (!start.hasMatch())
        return badInput(Tr::tr("This is not a submit command. It must start with “runai submit”, “runai training "
                               "submit” or “gpuperch submit”."));

    const ScriptContext script = contextFrom(start.captured(u"preamble"));
    const Result<ShellWords> options = wordsOfOneCommand(start.captured(u"options"), script);
    const Result<ShellWords> command = wordsOfOneCommand(text.sliced(start.capturedStart(u"verb")), script);
    if (!options || !command)
        return failure(options ? command.error() : options.error());
    const Result<QStringList> words =
        command->words.first() == u"submit" ? command->words.sliced(1) : submitWordsFromRunai(command->words);
    return words.and_then([&options](const QStringList &rest) { return lineFromWords(options->words + rest); })
        .map([&](SubmitLine line) {
            if (options->hasVariables || command->hasVariables)
                line.warnings.append(Tr::tr(
                    "The command has $VARIABLES or ~, which only a shell fills in. Replace them with their values."));
            return line;
        });
}

} // namespace gpuperch
