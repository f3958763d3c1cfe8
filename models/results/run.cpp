#include "models/results/run.h"

#include "base/shellwords.h"
#include "base/text.h"
#include "models/rules/input/scriptwords.h"
#include "models/rules/input/sweepvalues.h"

#include <QRegularExpression>
#include <QSet>

#include <cmath>

namespace gpuperch {

namespace {

QList<QStringList> simpleCommandsIn(const QStringList &command)
{
    const qsizetype script = scriptIndexIn(command);
    if (script < 0)
        return {command};
    QList<QStringList> commands;
    for (const QList<ScriptWord> &written : commandsInScript(command[script])) {
        QStringList &words = commands.emplace_back();
        for (const ScriptWord &word : written) {
            if (const Result<ShellWords> plain = splitShellWords(word.text); plain && word.redirection.isNull())
                words.append(plain->words.join(u' '));
        }
    }
    return commands;
}

QMap<QString, QString> optionsIn(const QStringList &words)
{
    static const QRegularExpression option(uR"(\A--([A-Za-z][\w.-]*)(?:=(.*))?\z)"_s);
    static const QRegularExpression setting(uR"(\A\+{0,2}([A-Za-z_][\w./-]*)=(.*)\z)"_s);
    static const QRegularExpression anyOption(uR"(\A--?[A-Za-z])"_s);
    QMap<QString, QString> options;
    for (qsizetype index = 0; index < words.size(); ++index) {
        if (const QRegularExpressionMatch match = option.match(words[index]); match.hasMatch()) {
            QStringList values;
            while (!match.hasCaptured(2) && index + 1 < words.size() && !words[index + 1].contains(anyOption)
                   && (values.isEmpty() || !words[index + 1].contains(setting)))
                values.append(words[++index]);
            options.insert(match.captured(1), match.hasCaptured(2) ? match.captured(2)
                                              : values.isEmpty()   ? u"true"_s
                                                                   : values.join(u' '));
        } else if (const QRegularExpressionMatch pair = setting.match(words[index]); pair.hasMatch()) {
            options.insert(pair.captured(1), pair.captured(2));
        }
    }
    return options;
}

ScalarSummary together(const QList<ScalarSummary> &summaries)
{
    ScalarSummary whole = std::ranges::max(summaries, {}, &ScalarSummary::wallTime);
    for (const ScalarSummary &part : summaries) {
        whole.min = std::fmin(whole.min, part.min);
        whole.max = std::fmax(whole.max, part.max);
        whole.hasNan |= part.hasNan;
    }
    return whole;
}

} // namespace

QString Run::stateName() const
{
    if (job)
        return nameOf(job->progress.state);
    if (times.outcome == RunTimes::Unfinished)
        return u"Deleted"_s;
    return nameOf(times.outcome == RunTimes::Succeeded ? JobState::Succeeded : JobState::Failed);
}

bool Run::hasDiverged() const
{
    return std::ranges::any_of(metrics, [](const ScalarSummary &summary) {
        return summary.hasNan && summary.key.tag.contains("loss"_L1, Qt::CaseInsensitive);
    });
}

const ScalarSummary *Run::metric(const QString &name) const
{
    auto found = metrics.find(name);
    if (found == metrics.end())
        found = std::ranges::find_if(
            metrics, [&name](const ScalarSummary &each) { return each.key.run + u'/' + each.key.tag == name; });
    return found == metrics.end() ? nullptr : &*found;
}

QMap<QString, QString> paramsOf(const QStringList &command, const QMap<QString, QString> &variables)
{
    QMap<QString, QString> params = variables;
    for (const QStringList &words : simpleCommandsIn(withSecretOptionsHidden(withVariablesShown(command, variables)))) {
        const QMap<QString, QString> options = optionsIn(words);
        for (const auto [name, value] : options.asKeyValueRange()) {
            if (variables.value(name) != value)
                params.insert(variables.contains(name) ? "--"_L1 + name : name, value);
        }
    }
    return params;
}

QMap<QString, ScalarSummary> metricsFrom(const QList<ScalarSummary> &summaries)
{
    static const QRegularExpression digits(uR"(\d+)"_s);
    QMap<QString, QList<ScalarSummary>> byTag;
    for (const ScalarSummary &summary : summaries)
        byTag[summary.key.tag].append(summary);
    QMap<QString, ScalarSummary> metrics;
    for (const auto [tag, all] : byTag.asKeyValueRange()) {
        QSet<QString> stems;
        for (const ScalarSummary &summary : std::as_const(all)) {
            stems.insert(QString(summary.key.run).remove(digits));
            const QString name = all.size() == 1 || summary.key.run == u"." ? tag : summary.key.run + u'/' + tag;
            // A tag that is itself called "train/loss" keeps its name.
            metrics.insert(name != tag && byTag.contains(name) ? summary.key.run + u':' + tag : name, summary);
        }
        if (all.size() > 1 && stems.size() == 1)
            metrics.insert(tag, together(all));
    }
    return metrics;
}

bool isLowerBetter(const QString &metric)
{
    static const QRegularExpression lower(
        uR"(loss|error|perplexity|regret|(?<![a-z])(err|ppl|r?mse|mae|mape|[wc]er|fid|nll|bp[cb]|kl|ce|time|latency)(?![a-z]))"_s,
        QRegularExpression::CaseInsensitiveOption);
    return metric.contains(lower);
}

double bestOf(const ScalarSummary &summary)
{
    return isLowerBetter(summary.key.tag) ? summary.min : summary.max;
}

} // namespace gpuperch
