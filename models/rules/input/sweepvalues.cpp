#include "models/rules/input/sweepvalues.h"

#include "base/text.h"
#include "models/domain/names.h"
#include "models/rules/input/scriptwords.h"
#include "models/rules/input/secrets.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

QRegularExpression mentionOf(const QString &variable)
{
    return QRegularExpression(uR"(\$(?:%1\b|\{%1\}|\(%1\)))"_s.arg(QRegularExpression::escape(variable)));
}

// The shell would take a value in its script for code, so it is made to expand the variable itself.
QString withMentionsExpandable(const QString &script, const QString &name)
{
    static const QRegularExpression quoting(uR"re(\\.|"(?:[^"\\]++|\\.)*+"|(-[a-z]*c\s+)?'[^']*+')re"_s,
                                            QRegularExpression::DotMatchesEverythingOption);
    const QString braced = "${"_L1 + name + u'}';
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch &match : quoting.globalMatch(script)) {
        // The script of an inner shell is that shell's to expand.
        if (!match.captured().startsWith(u'\''))
            continue;
        result += script.sliced(done, match.capturedStart() - done);
        result += match.captured().split(mentionOf(name)).join("'\""_L1 + braced + "\"'"_L1);
        done = match.capturedEnd();
    }
    return result.append(script.sliced(done)).replace("$("_L1 + name + u')', braced);
}

QString withValue(const QString &text, const Variable &variable)
{
    // A secret stays in its variable, which Kubernetes fills in where it is written so.
    const QString reference = "$("_L1 + variable.name + u')';
    QStringList parts = isSecret(variable) ? text.split(reference) : QStringList{text};
    for (QString &part : parts)
        part = part.split(mentionOf(variable.name)).join(variable.value);
    return parts.join(reference);
}

void applyTo(QStringList &words, QList<Variable> &environment, const Variable &variable)
{
    const qsizetype script = scriptIndexIn(words);
    for (qsizetype index = 0; index < words.size(); ++index)
        words[index] =
            index == script ? withMentionsExpandable(words[index], variable.name) : withValue(words[index], variable);
    environment.removeIf([&variable](const Variable &old) { return old.name == variable.name; });
    for (Variable &other : environment)
        other.value = withValue(other.value, variable);
}

} // namespace

bool mentionsVariable(const QString &text, const QString &name)
{
    return text.contains(mentionOf(name));
}

void applySweptValue(JobSpec &run, const Variable &variable)
{
    applyTo(run.words, run.environment, variable);
    // $(NAME) in a value sees only earlier variables.
    run.environment.insert(isSecret(variable) ? 0 : run.environment.size(), variable);
    for (Role &role : run.roles)
        applyTo(role.command, role.environment, variable);
    for (QString *text : {&run.workingDir, &run.logDir, &run.copied.logDir})
        *text = withValue(*text, variable);
}

QStringList withVariablesShown(QStringList words, const QMap<QString, QString> &variables)
{
    // Any other value would change the script's meaning, and a script may set a variable anew.
    static const QRegularExpression plainValue(uR"(\A[\w.,:+/@-]+\z)"_s);
    static const QRegularExpression piece(uR"re(\\.|"(?:[^"\\]++|\\.)*+"|'[^']*+'|[^\\"']++|.)re"_s,
                                          QRegularExpression::DotMatchesEverythingOption);
    const qsizetype script = scriptIndexIn(words);
    for (const auto [name, value] : variables.asKeyValueRange()) {
        // Kubernetes puts these in itself, wherever they stand.
        const QRegularExpression reference(uR"((?<!\$)\$\(%1\))"_s.arg(QRegularExpression::escape(name)));
        for (QString &word : words)
            word =
                value.contains(redactedPassword) || !word.contains("$("_L1) ? word : word.split(reference).join(value);
        if (script < 0)
            continue;
        const QRegularExpression assignment(
            uR"(\b%1=|\b(for|read)\s+%1\b|\\\$\{?%1\b)"_s.arg(QRegularExpression::escape(name)));
        if (!mentionsVariable(words[script], name) || !value.contains(plainValue) || value == redactedPassword
            || words[script].contains(assignment))
            continue;
        const QString text = std::exchange(words[script], {});
        for (const QRegularExpressionMatch &match : piece.globalMatch(text)) {
            const QString part = match.captured();
            words[script] += part.startsWith(u'\'') ? part : part.split(mentionOf(name)).join(value);
        }
        words[script].replace("'\""_L1 + value + "\"'"_L1, value);
    }
    return words;
}

QString suffixFor(const QList<Variable> &values)
{
    QStringList parts;
    for (const auto &[variable, value] : values)
        parts << variable << value;
    return toLabelName(parts.join(u'-'));
}

bool isNameOfRun(const QString &name, const QString &sweep, const QList<Variable> &environment)
{
    static const QRegularExpression byNumber(uR"(\Arun-\d+\z)"_s);
    if (!name.startsWith(sweep + u'-'))
        return false;
    const QString suffix = name.sliced(sweep.size() + 1);
    // The swept variables stand next to each other, in the order of the name.
    for (qsizetype first = 0; first < environment.size(); ++first) {
        for (qsizetype count = 1; first + count <= environment.size(); ++count) {
            const QString start = suffixFor(environment.sliced(first, count));
            if (start == suffix)
                return true;
            if (!suffix.startsWith(start) || count > suffix.size())
                break;
        }
    }
    return suffix.contains(byNumber);
}

QString nameWithValues(const JobSpec &original, const QList<Variable> &environment)
{
    QString name = original.name + u'-';
    for (const Variable &old : original.environment) {
        if (const auto now = std::ranges::find(environment, old.name, &Variable::name);
            now != environment.end() && !isSecret(*now))
            name.replace(u'-' + suffixFor({old}) + u'-', u'-' + suffixFor({*now}) + u'-');
    }
    return name.chopped(1);
}

Problems followChangedValues(JobSpec &copy, const JobSpec &original)
{
    Problems problems;
    for (const Variable &old : original.environment) {
        const auto changed = std::ranges::find(copy.environment, old.name, &Variable::name);
        if (changed == copy.environment.end() || changed->value == old.value || old.value.isEmpty()
            || copy.words.size() != original.words.size())
            continue;
        QList<qsizetype> places;
        QList<qsizetype> namedPlaces;
        for (qsizetype index = 1; index < copy.words.size(); ++index) {
            const QString &word = copy.words[index];
            if (word != original.words[index] || (word != old.value && !word.endsWith(u'=' + old.value)))
                continue;
            places.append(index);
            const QString option = word == old.value ? copy.words[index - 1] : word.chopped(old.value.size());
            if (toLabelName(option) == toLabelName(old.name))
                namedPlaces.append(index);
        }
        const bool wasSwept = (original.name + u'-').contains(u'-' + suffixFor({old}) + u'-');
        // A numbered run's name does not tell what was swept, and a value may be a part of a word.
        static const QRegularExpression numberedRun(uR"(-run-\d+\z)"_s);
        const QRegularExpression value(
            uR"((?<![A-Za-z0-9.])%1(?![A-Za-z0-9]|\.\d))"_s.arg(QRegularExpression::escape(old.value)));
        const bool isUncertain = wasSwept ? places.isEmpty() : original.name.contains(numberedRun);
        if (namedPlaces.isEmpty() && isUncertain && copy.words == original.words && !isSecret(old)
            && !mentionsVariable(copy.words.join(u' '), old.name) && copy.words.join(u' ').contains(value)) {
            problems.append({Field::Command, Tr::tr("The command has %1, which may have come from %2. Give the command "
                                                    "with the new value too.")
                                                 .arg(old.value, old.name)});
            continue;
        }
        if (namedPlaces.isEmpty() && wasSwept && places.size() > 1) {
            problems.append(
                {Field::Command, Tr::tr("The command has %1 in several places, and one of them came from %2. Give the "
                                        "command with the new value too.")
                                     .arg(old.value, old.name)});
            continue;
        }
        for (const qsizetype index : namedPlaces.isEmpty() && wasSwept ? places : namedPlaces) {
            copy.words[index] = copy.words[index].chopped(old.value.size()) + changed->value;
            problems.append(
                {Field::Command,
                 Tr::tr("The command has the value of %1 too, so it was changed there as well.").arg(old.name),
                 Problem::Warning});
        }
    }
    return problems;
}

} // namespace gpuperch
