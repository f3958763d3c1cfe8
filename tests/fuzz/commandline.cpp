#include "base/shellwords.h"
#include "models/formats/flags/flagtable.h"
#include "models/formats/flags/submitflags.h"
#include "models/planning/validation.h"
#include "models/rules/input/secrets.h"
#include "tests/fuzz/targets.h"

namespace gpuperch::fuzz {

namespace {

// Byte 1 and the next stand for a flag of the table, so that a new flag is fuzzed without a dictionary.
QString withFlagsSpelt(const QByteArray &input)
{
    QByteArray text;
    for (qsizetype index = 0; index < input.size(); ++index) {
        if (input[index] == 1 && index + 1 < input.size())
            text += ' ' + submitFlags()[static_cast<uchar>(input[++index]) % submitFlags().size()].spelling().toUtf8();
        else
            text += input[index];
    }
    return QString::fromUtf8(text);
}

void checkWordsSurvive(const QStringList &words)
{
    const Result<ShellWords> again = splitShellWords(joinShellWords(words));
    require(again && again->words == words, "joined words split into the same");
    require(!again->hasVariables && !again->hasSeveralCommands, "joined words mean nothing more to a shell");
    require(commandFromText(commandToText(words)) == words, "a shown command is typed back as the same");
}

/// Without what commandFor() leaves out on purpose: secrets, and settings that have no effect.
JobSpec exportedPartOf(JobSpec spec)
{
    for (Volume &volume : spec.volumes)
        volume.password = volume.password.isEmpty() ? QString() : redactedPassword;
    for (QList<Variable> *variables : {&spec.environment, &spec.sweep}) {
        for (Variable &variable : *variables)
            variable.value = shownValueOf(variable);
    }
    if (spec.roles.isEmpty()) {
        spec.framework = JobSpec().framework;
        spec.runner = JobSpec().runner;
    }
    spec.replacesEntrypoint &= !spec.words.isEmpty();
    return spec;
}

void checkExport(const JobSpec &spec)
{
    const Result<JobSpec> again = specFromText(commandFor(spec).section(' ', 2));
    const bool isValid = std::ranges::all_of(
        validate(spec, {}), [](const Problem &problem) { return problem.severity != Problem::Invalid; });
    if (isValid)
        require(again == exportedPartOf(spec), "a valid job's exported command gives the same job");
    require(extrasFromText(extrasToText(spec.extras)) == spec.extras, "the extras read back from their text");
}

} // namespace

void commandline(const QByteArray &input)
{
    const QString text = withFlagsSpelt(input);
    checkWordsSurvive(text.split(' '));
    const Result<ShellWords> split = splitShellWords(text);
    if (!split)
        return;
    checkWordsSurvive(split->words);
    const Result<SubmitLine> line = lineFromWords(split->words);
    if (line)
        checkExport(line->spec);
    else
        require(line.error().kind == Error::BadInput && !line.error().message.isEmpty(), "a refusal says why");
}

} // namespace gpuperch::fuzz
