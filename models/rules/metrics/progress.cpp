#include "models/rules/metrics/progress.h"

#include "base/text.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

constexpr qsizetype pacePoints = 100;
// A gap that is so many times the usual one was a suspension, and not a pause for evaluation.
constexpr double longestPause = 200;
constexpr double longestEstimate = 1e9;

qint64 secondsInClockText(const QString &text)
{
    qint64 seconds = 0;
    for (const QString &part : text.split(u':'))
        seconds = 60 * seconds + part.toLongLong();
    return seconds;
}

StepProgress progressOfBar(const QRegularExpressionMatch &bar)
{
    static const QRegularExpression ofEpochs(uR"(epoch\W{0,3}(\d{1,5})\s*/\s*(\d{1,5}))"_s,
                                             QRegularExpression::CaseInsensitiveOption);
    StepProgress progress{bar.captured(u"step").toLongLong(), bar.captured(u"total").toLongLong()};
    if (bar.captured(u"left") != u"?")
        progress.secondsLeft = secondsInClockText(bar.captured(u"left"));
    const QRegularExpressionMatch epochs = ofEpochs.match(bar.captured(u"title"));
    const qint64 count = epochs.captured(2).toLongLong();
    if (const qint64 epoch = std::max<qint64>(epochs.captured(1).toLongLong(), 1); epoch <= count) {
        if (progress.secondsLeft)
            *progress.secondsLeft +=
                (count - epoch) * (secondsInClockText(bar.captured(u"elapsed")) + *progress.secondsLeft);
        progress.step += (epoch - 1) * progress.total;
        progress.total *= count;
    }
    return progress;
}

} // namespace

qint64 totalStepsIn(const QStringList &command)
{
    static const QRegularExpression option(
        uR"((?:^|\s)(?:--)?(?:\w+\.)*(?:(?:max|num|n|total|train|training)[-_]){0,2}(?:steps|iters|iterations)[= ](\d[\d_]{0,14})(?=\s|$))"_s);
    const auto mayName = [](const QString &word) { return word.contains("steps"_L1) || word.contains("iter"_L1); };
    return std::ranges::any_of(command, mayName)
               ? option.match(command.join(u' ')).captured(1).remove(u'_').toLongLong()
               : 0;
}

std::optional<StepProgress> progressInOutput(const QByteArray &tail)
{
    static const QRegularExpression bar(
        uR"(\A(?<title>.{0,100}?) *\d+%(\|[^|]*\|)? +(?<step>\d{1,12})/(?<total>\d{1,12}) )"
        uR"(\[(?<elapsed>\d{1,5}(:\d\d){1,2})<(?<left>\?|\d{1,5}(:\d\d){1,2}))"_s);
    QMap<qint64, QRegularExpressionMatch> latestByTotal;
    for (const QString &line : QString::fromUtf8(tail).replace(u'\r', u'\n').split(u'\n')) {
        if (const QRegularExpressionMatch match =
                line.contains(u'%') ? bar.match(line.left(1000)) : QRegularExpressionMatch();
            match.hasMatch())
            latestByTotal.insert(match.captured(u"total").toLongLong(), match);
    }
    std::optional<StepProgress> outermost;
    double longest = -1;
    for (const QRegularExpressionMatch &match : std::as_const(latestByTotal)) {
        const StepProgress progress = progressOfBar(match);
        // An outer bar that has yet to finish its first step has no estimate.
        const double whole =
            progress.secondsLeft
                ? static_cast<double>(secondsInClockText(match.captured(u"elapsed")) + *progress.secondsLeft)
                : 0;
        if (progress.step < progress.total && std::exchange(longest, std::max(longest, whole)) < whole)
            outermost = progress;
    }
    return outermost;
}

std::optional<StepProgress> progressOfCurve(const ScalarPoints &points, qint64 totalSteps)
{
    // A step beyond the end shows that the curve counts something else.
    if (points.isEmpty() || totalSteps <= 0 || points.last().step < 0 || points.last().step > totalSteps)
        return std::nullopt;
    StepProgress progress{points.last().step, totalSteps};
    std::vector<std::pair<double, double>> stretches;
    for (qsizetype index = std::max<qsizetype>(points.size() - pacePoints, 1); index < points.size(); ++index) {
        const double steps = static_cast<double>(points[index].step) - static_cast<double>(points[index - 1].step);
        if (const double seconds = points[index].wallTime - points[index - 1].wallTime; steps > 0 && seconds >= 0)
            stretches.emplace_back(seconds / steps, steps);
    }
    std::ranges::sort(stretches);
    double seconds = 0;
    double steps = 0;
    for (const auto &[pace, count] : stretches) {
        if (pace <= longestPause * stretches[stretches.size() / 2].first) {
            seconds += pace * count;
            steps += count;
        }
    }
    if (steps > 0)
        progress.secondsLeft =
            qRound64(std::min(seconds / steps * static_cast<double>(totalSteps - progress.step), longestEstimate));
    return progress;
}

} // namespace gpuperch
