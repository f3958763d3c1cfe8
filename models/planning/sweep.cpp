#include "models/planning/sweep.h"

#include "base/json.h"
#include "models/domain/names.h"
#include "models/formats/flags/submitflags.h"
#include "models/rules/capacity/forecast.h"
#include "models/rules/input/secrets.h"
#include "models/rules/input/sweepvalues.h"
#include "models/rules/output/pathmentions.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace gpuperch {

namespace {

// Leaves room for the suffixes of a job's pods and its TensorBoard.
constexpr qsizetype maxRunNameLength = 50;

using Setting = QList<Variable>;

Result<QStringList> valuesOf(const Variable &axis)
{
    static const QRegularExpression variableName(uR"(\A[A-Za-z_]\w*\z)"_s);
    if (!variableName.match(axis.name).hasMatch())
        return badInput(Tr::tr("“%1” cannot name a variable. Use letters, digits and underscores, as in LR.")
                            .arg(oneLine(axis.name, 80)));
    QStringList values = axis.value.split(u',');
    std::ranges::transform(values, values.begin(), [](const QString &value) { return value.trimmed(); });
    if (values.contains(QString()))
        return badInput(
            Tr::tr("%1 has an empty value. Separate its values with single commas, as in 1e-3,3e-4.").arg(axis.name));
    if (values.removeDuplicates() > 0)
        return badInput(Tr::tr("%1 has the same value twice. To repeat a run, sweep a SEED too.").arg(axis.name));
    return values;
}

Result<QList<Setting>> settingsOf(const QList<Variable> &axes)
{
    QList<Setting> settings(1);
    for (const Variable &axis : axes) {
        const Result<QStringList> values = valuesOf(axis);
        if (!values)
            return failure(values.error());
        if (std::ranges::count(axes, axis.name, &Variable::name) > 1)
            return badInput(Tr::tr("%1 is swept twice. Give all its values at once.").arg(axis.name));
        if (settings.size() * values->size() > maxSweepRuns)
            return badInput(Tr::tr("A sweep has at most %1 runs. Give fewer values.").arg(maxSweepRuns));
        for (const Setting &earlier : std::exchange(settings, {})) {
            for (const QString &value : *values)
                settings.append(earlier + Setting{{axis.name, value}});
        }
    }
    return settings;
}

// The values, as in "lr-0-01", where they tell the runs apart, fit and are no secrets; else numbers.
QStringList suffixesOf(const QString &name, const QList<Setting> &settings)
{
    QStringList suffixes;
    std::ranges::transform(settings, std::back_inserter(suffixes), suffixFor);
    const bool hasSecret = std::ranges::any_of(settings.first(), isSecret);
    const auto isUnfit = [&](const QString &suffix) {
        return suffix.isEmpty() || name.size() + 1 + suffix.size() > maxRunNameLength || suffixes.count(suffix) > 1;
    };
    if (hasSecret || std::ranges::any_of(suffixes, isUnfit))
        std::ranges::generate(suffixes, [number = 0]() mutable { return u"run-%1"_s.arg(++number); });
    return suffixes;
}

// Anybody who sees a run can read this, so no secret goes into it.
QString markOf(JobSpec sweep)
{
    sweep.name = sweep.nameSpace = QString();
    QStringList parts{commandFor(withoutSecrets(sweep)), sweep.copied.name, sweep.copied.logDir};
    if (sweep.isRun())
        parts.append(sweep.code.hash);
    return QString::fromLatin1(
        QCryptographicHash::hash(parts.join(u'\n').toUtf8(), QCryptographicHash::Sha256).toHex().first(16));
}

// Two runs cannot meet in a path that has all of their values. Two copies of the sweep could.
QStringList pathsWithAllValues(const JobSpec &sweep, const Setting &setting)
{
    QStringList paths;
    for (const PathMention &mention : pathMentionsIn(sweep)) {
        const auto isInPath = [&mention](const Variable &each) { return mentionsVariable(mention.tail, each.name); };
        const bool isCopied = (sweep.copied.paths + sweep.copied.otherPaths).contains(mention.path);
        if (isCopied || !std::ranges::all_of(setting, isInPath))
            continue;
        JobSpec spelt{.workingDir =
                          mention.path + (mention.tail.startsWith(u'/') ? mention.tail : u'/' + mention.tail)};
        for (const Variable &variable : setting)
            applySweptValue(spelt, variable);
        paths << mention.path + mention.tail << pathMentionsIn(spelt).value(0).path;
    }
    return paths;
}

JobSpec runOf(const JobSpec &sweep, const Setting &setting, const QString &suffix)
{
    JobSpec run = sweep;
    run.sweep.clear();
    run.sweepName = sweep.name;
    run.sweptValues = setting;
    run.name = sweep.name + u'-' + suffix;
    run.ownPaths = pathsWithAllValues(sweep, setting);
    for (const Variable &variable : setting)
        applySweptValue(run, variable);
    return run;
}

Problems problemsOfSweep(const JobSpec &spec)
{
    Problems problems;
    if (spec.type != JobType::Training)
        problems.append({Field::Sweep, Tr::tr("Only training can be swept. Make it a training job.")});
    for (qsizetype row = 0; row < spec.volumes.size(); ++row) {
        if (const Volume &volume = spec.volumes[row];
            volume.kind == Volume::NewClaim && volume.isClaim() && !volume.source.isEmpty())
            problems.append({Field::Volumes,
                             Tr::tr("Every run would create the claim %1. To share it, create it first and mount it as "
                                    "an existing one. To give each run its own, leave its name out.")
                                 .arg(volume.source),
                             Problem::Invalid,
                             {},
                             row});
    }
    for (const Variable &axis : spec.sweep) {
        JobSpec all = spec;
        const auto mentionsIt = [&axis](const QString *text) { return mentionsVariable(*text, axis.name); };
        const bool isKnown = std::ranges::count(spec.environment, axis.name, &Variable::name) > 0;
        if (!isKnown && std::ranges::none_of(textsOf(all), mentionsIt))
            problems.append({Field::Sweep,
                             Tr::tr("The command does not mention $%1, so the runs differ only if the program reads "
                                    "that variable itself.")
                                 .arg(axis.name),
                             Problem::Warning});
    }
    return problems;
}

void writePreviews(Plan &sweep, const QList<Plan> &runs)
{
    QStringList texts;
    JsonArray array;
    for (const Plan &run : runs) {
        texts.append(run.preview);
        array.push_back(parseJson(run.previewJson.toUtf8()));
    }
    sweep.previewJson = QString::fromUtf8(jsonBytes(array, JsonLayout::Indented));
    sweep.preview = runs.first().preview == runs.first().previewJson ? sweep.previewJson : texts.join("---\n"_L1);
}

} // namespace

Result<QList<JobSpec>> runsOf(const JobSpec &spec)
{
    return settingsOf(spec.sweep).map([&spec](const QList<Setting> &settings) {
        QList<JobSpec> runs;
        std::ranges::transform(settings, suffixesOf(spec.name, settings), std::back_inserter(runs),
                               std::bind_front(runOf, spec));
        for (const QString mark = markOf(spec); JobSpec & run : runs)
            run.sweepMark = mark;
        return runs;
    });
}

QString interruptedSweepLike(JobSpec spec, const QString &prefix, const ClusterFacts &facts)
{
    const QRegularExpression numbered(
        uR"(\A%1-\d+(?=-))"_s.arg(QRegularExpression::escape(prefix.isEmpty() ? u"job"_s : prefix)));
    for (const QString &name : facts.sweepRuns.keys(markOf(spec))) {
        spec.name = numbered.match(name).captured();
        // Runs are created in order, so one that lacks others than its last was thinned out by hand.
        const QList<JobSpec> runs = runsOf(spec).value_or(QList<JobSpec>());
        const auto exists = [&facts](const JobSpec &run) { return facts.sweepRuns.contains(run.name); };
        if (!runs.isEmpty() && runs.first().name == name && !exists(runs.last())
            && std::ranges::is_partitioned(runs, exists))
            return spec.name;
    }
    return {};
}

Plan planRuns(const JobSpec &spec, const ClusterFacts &facts, const std::function<Plan(const JobSpec &)> &planOne)
{
    // A wrong name is better reported as it was typed.
    if (spec.sweep.isEmpty() || !isLabelName(spec.name))
        return planOne(spec);
    const Result<QList<JobSpec>> specs = runsOf(spec);
    if (!specs)
        return {{{Field::Sweep, specs.error().message}}};

    Plan sweep{problemsOfSweep(spec)};
    SweepPlan runs{.mark = specs->first().sweepMark};
    QList<Plan> plans;
    for (const JobSpec &run : *specs) {
        if (facts.sweepRuns.value(run.name) == run.sweepMark) {
            runs.existing.append(run.name);
            continue;
        }
        const Plan &plan = plans.emplace_back(planOne(run));
        runs.missing.append({{run.nameSpace, run.name}, plan});
        sweep.resolved = plans.first().resolved;
        // The runs share their warnings, which differ only in the name.
        if (plans.size() == 1 || !plan.isAcceptable())
            sweep.problems += plan.problems;
        if (!sweep.isAcceptable())
            return sweep;
    }
    if (plans.isEmpty())
        return {{{Field::Name, wholeSweepMessage(spec.name), Problem::Refused}}};
    writePreviews(sweep, plans);
    if (plans.first().demand) {
        Demand demand = *plans.first().demand;
        demand.runs = static_cast<int>(plans.size());
        sweep.demand = std::make_shared<const Demand>(demand);
    }
    runs.name = spec.name;
    sweep.payload = runs;
    return sweep;
}

QString wholeSweepMessage(const QString &name)
{
    return Tr::tr("The sweep %1 exists already, with all its runs. Choose another name, or delete it first.").arg(name);
}

} // namespace gpuperch
