#include "models/formats/runs/runrecord.h"

#include "base/jsonlimits.h"
#include "base/storedformat.h"
#include "base/text.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/secrets.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

const JsonFormat runFormat;

Json shownVariables(const QList<Variable> &variables)
{
    Json object = Json::object();
    for (const Variable &variable : variables)
        object[jsonKey(variable.name)] = shownValueOf(variable);
    return object;
}

QMap<QString, QString> textsByKey(const Json &object)
{
    QMap<QString, QString> texts;
    for (const QString &key : keysOf(object))
        texts.insert(key, scalarText(memberOf(object, key)));
    return texts;
}

struct Attempt
{
    qint64 placedAt = 0;
    qint64 startedAt = 0;
    qint64 endedAt = 0;
    double gpus = 0;
    QByteArray outcome;
};

QList<Attempt> attemptsIn(const AttemptsFile &file)
{
    // Far beyond any date, and small enough to add up.
    const auto timeIn = [](const QByteArray &word) {
        return std::clamp<qint64>(word.toLongLong(), 0, qint64{1} << 40);
    };
    QList<Attempt> attempts;
    for (const QByteArray &line : file.text.split('\n')) {
        const QByteArrayList words = line.split(' ');
        if (words[0] == "start" && words.size() == 4) {
            const qint64 startedAt = timeIn(words[2]);
            // A container that is restarted in place has its pod's time of placing.
            const qint64 earliest =
                attempts.isEmpty() ? 1 : std::max(attempts.last().endedAt, attempts.last().startedAt);
            const qint64 placedAt = words[1].isEmpty() ? startedAt : std::max(timeIn(words[1]), earliest);
            attempts.append({std::min(placedAt, startedAt), startedAt, 0, std::max(0.0, words[3].toDouble())});
        } else if ((words[0] == "end" || words[0] == "seen") && !attempts.isEmpty() && attempts.last().endedAt == 0) {
            attempts.last().endedAt = timeIn(words.value(1));
            attempts.last().outcome = words.value(2);
        }
    }
    if (!attempts.isEmpty() && attempts.last().endedAt == 0)
        attempts.last().endedAt = file.lastSeenAt;
    return attempts;
}

} // namespace

QStringList withSecretOptionsHidden(const QStringList &command)
{
    // Joined, so that an option and its value are found in two words as well as within a script.
    static const QRegularExpression option(
        uR"re((?<![^\s\0])(?:--?([A-Za-z][\w.-]*)[=\s\0]+|([A-Za-z][\w.]*)=)(?=("[^"\0]*"|'[^'\0]*'|[^-\s\0][^\s\0]*)))re"_s);
    const QString whole = command.join(QChar::Null);
    QString shown;
    qsizetype done = 0;
    for (const QRegularExpressionMatch &match : option.globalMatch(whole)) {
        const Variable given{QString(match.captured(1) + match.captured(2)).replace(u'-', u'_').replace(u'.', u'_'),
                             match.captured(3)};
        if (match.capturedStart(3) >= done && isSecret(given) && !given.value.contains(u'$')) {
            shown += whole.sliced(done, match.capturedStart(3) - done) + shownValueOf(given);
            done = match.capturedEnd(3);
        }
    }
    return done == 0 ? command : (shown + whole.sliced(done)).split(QChar::Null);
}

QString runDescriptionOf(const JobSpec &spec, const QString &owner)
{
    const JobSpec pod = spec.forRole(spec.roles.value(spec.roles.size() - 1));
    const Json description = compact({
        {"name", spec.name},
        {"namespace", spec.nameSpace},
        {"owner", owner},
        {"image", spec.image},
        {"command", jsonArrayOf(withSecretOptionsHidden(spec.words))},
        {"variables", shownVariables(spec.environment)},
        {"resources", compact({{"gpus", pod.gpus},
                               {"cpu", pod.cpu},
                               {"memory", pod.memory},
                               {"pods", onlyIf(spec.podCount() > 1, spec.podCount())}})},
        {"sweep",
         compact({{"name", spec.sweepName}, {"mark", spec.sweepMark}, {"values", shownVariables(spec.sweptValues)}})},
        {"code", spec.code.hash},
        {"commit", spec.code.commit},
        {"requirements", spec.code.requirements},
        {"logdir", onlyIf(spec.hasBoard, effectiveLogDir(spec))},
    });
    return QString::fromUtf8(jsonBytes(withVersion(description, runFormat), JsonLayout::Indented));
}

Result<RunRecord> runRecordFrom(const QByteArray &text)
{
    const Json stored = checkJsonLimits(text, maxValuesInFile) ? parseJson(text) : Json();
    const std::optional<Json> run = migrated(stored, runFormat);
    if (asInt(valueAt(stored, "version")) > runFormat.version())
        return failure({Error::Incompatible, Tr::tr("A later gpuperch has written it. Update this one.")});
    if (!run || textAt(*run, "name").isEmpty())
        return failure({Error::Incompatible, Tr::tr("It is damaged.")});
    return RunRecord{.name = textAt(*run, "name"),
                     .nameSpace = textAt(*run, "namespace"),
                     .owner = textAt(*run, "owner"),
                     .image = textAt(*run, "image"),
                     .command = asTexts(valueAt(*run, "command")),
                     .variables = textsByKey(valueAt(*run, "variables")),
                     .resources = textsByKey(valueAt(*run, "resources")),
                     .sweep = textAt(*run, "sweep.name"),
                     .sweepMark = textAt(*run, "sweep.mark"),
                     .code = textAt(*run, "code"),
                     .commit = textAt(*run, "commit"),
                     .logDir = textAt(*run, "logdir")};
}

RunTimes runTimesFrom(const QList<AttemptsFile> &files)
{
    RunTimes times;
    QList<Attempt> all;
    QByteArrayList outcomes;
    for (const AttemptsFile &file : files) {
        const QList<Attempt> attempts = attemptsIn(file);
        all += attempts;
        if (!attempts.isEmpty() && !file.title.startsWith("ps-"_L1) && !file.title.startsWith("evaluator-"_L1))
            outcomes.append(attempts.last().outcome);
    }
    std::ranges::sort(all, {}, &Attempt::startedAt);
    qint64 countedTo = 0;
    for (const Attempt &attempt : std::as_const(all)) {
        const qint64 end = std::max(attempt.endedAt, attempt.startedAt);
        times.gpuHours += attempt.gpus * static_cast<double>(end - attempt.placedAt) / 3600;
        times.seconds += std::max<qint64>(end - std::max(attempt.startedAt, countedTo), 0);
        countedTo = std::max(countedTo, end);
    }
    times.endedAt = countedTo;
    times.startedAt = all.value(0).startedAt;
    if (std::ranges::any_of(outcomes, [](const QByteArray &outcome) { return outcome.toInt() != 0; }))
        times.outcome = RunTimes::Failed;
    else if (!outcomes.isEmpty() && outcomes.count("0") == outcomes.size())
        times.outcome = RunTimes::Succeeded;
    return times;
}

} // namespace gpuperch
