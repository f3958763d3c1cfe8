#include "models/workspace/draft.h"

#include "base/shellwords.h"
#include "models/domain/names.h"
#include "models/formats/flags/submitflags.h"
#include "models/formats/imports/projectdefaults.h"
#include "models/operations/submit.h"
#include "models/planning/sweep.h"
#include "models/rules/input/boardcommand.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/secrets.h"

#include <QDir>
#include <QUuid>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

constexpr auto typingPause = 500ms;

// Random, so that it is free without asking the cluster.
QString freshName(const QString &prefix = {})
{
    return (prefix.isEmpty() ? u"job"_s : prefix) + u'-' + QUuid::createUuid().toString(QUuid::Id128).first(5);
}

Problem problemFrom(const Error &error)
{
    return {error.field, (error.message + u' ' + error.detail).trimmed(), Problem::Refused};
}

/// What withoutSecrets() left out of a draft must not reach a job.
Problems withheldSecrets(const JobSpec &spec)
{
    Problems problems;
    for (qsizetype row = 0; row < spec.volumes.size(); ++row) {
        if (spec.volumes[row].source.contains(redactedPassword))
            problems.append({Field::Volumes, withheldMessage(Tr::tr("The login")), Problem::Invalid, {}, row});
    }
    // No page edits a role's own variables.
    const Fix leaveOut{Tr::tr("Leave it out"), [](JobSpec &fixed) {
                           for (Role &role : fixed.roles)
                               role.environment.removeIf(isWithheld);
                       }};
    for (const Role &role : spec.roles) {
        if (const auto found = std::ranges::find_if(role.environment, isWithheld); found != role.environment.end())
            problems.append(
                {Field::Workers, withheldMessage(role.name + u' ' + found->name), Problem::Invalid, {leaveOut}});
    }
    return problems;
}

} // namespace

Draft::Draft(std::shared_ptr<Cluster> cluster, const QString &nameSpace, const SiteDefaults &site, QObject *parent)
    : QObject(parent),
      m_cluster(std::move(cluster)),
      m_capabilities(m_cluster->submitter()->planner().capabilities),
      m_spec{.name = freshName(), .nameSpace = nameSpace},
      m_stamp(newStamp()),
      m_facts{.site = site}
{
    m_settling.setSingleShot(true);
    connect(&m_settling, &QTimer::timeout, this, &Draft::settle);
    startFrom(site);
    replan();
    settle();
}

Problems Draft::typingProblems() const
{
    Problems all = m_isRestored ? withheldSecrets(m_spec) : Problems();
    for (const std::optional<Problem> &problem : {m_commandProblem, m_extrasProblem, m_projectProblem}) {
        if (problem)
            all.append(*problem);
    }
    return all;
}

Problems Draft::problems() const
{
    Problems all = typingProblems();
    for (const std::optional<Problem> &problem : {m_refusal, m_folderProblem, m_factsProblem, m_siteProblem}) {
        if (problem)
            all.append(*problem);
    }
    if (m_check && !m_refusal)
        all += m_check->problems;
    for (const QString &warning : m_pasteWarnings)
        all.append({Field::None, warning, Problem::Warning});
    // Until the facts arrive, warnings would only say what is being assumed.
    std::ranges::copy_if(m_plan.problems, std::back_inserter(all), [this](const Problem &problem) {
        return m_facts.consulted || problem.severity != Problem::Warning;
    });
    return all;
}

void Draft::edit(const std::function<void(JobSpec &)> &change)
{
    if (m_isSubmitting)
        return;
    change(m_spec);
    m_isEdited = true;
    m_refusal.reset();
    m_settling.start(typingPause);
    replan();
}

void Draft::setType(JobType type)
{
    edit([this, type](JobSpec &spec) {
        if (std::exchange(spec.type, type) == type)
            return;
        // The site's example command, and the GPUs for it, belong to the type that they came with.
        const bool isBack = type == m_initialSpec.type;
        if (spec.words == (isBack ? QStringList() : m_initialSpec.words)) {
            spec.words = isBack ? m_initialSpec.words : QStringList();
            spec.replacesEntrypoint = isBack && m_initialSpec.replacesEntrypoint;
            if (spec.hasBoard && spec.gpus == (isBack ? QString() : m_initialSpec.gpus))
                spec.gpus = isBack ? m_initialSpec.gpus : QString();
        }
    });
}

void Draft::setCommand(const QString &text, bool replacesEntrypoint)
{
    const Result<QStringList> words = commandFromText(text);
    m_commandProblem.reset();
    if (!words)
        m_commandProblem = Problem{Field::Command, words.error().message};
    else if (!replacesEntrypoint && splitShellWords(text)->needsShell)
        m_commandProblem =
            Problem{Field::Command,
                    Tr::tr("Arguments are not run by a shell, so characters such as && and | do not work in them. "
                           "Quote the special characters, or give the whole command instead of arguments.")};
    m_unreadCommand = m_commandProblem ? text : QString();
    edit([&](JobSpec &spec) {
        if (m_commandProblem)
            return;
        spec.words = *words;
        spec.replacesEntrypoint = replacesEntrypoint && !words->isEmpty();
    });
}

void Draft::setFolderProblem(const std::optional<Error> &error)
{
    if (!error && !m_folderProblem)
        return;
    m_folderProblem = error ? std::optional(Problem{Field::Code, error->message, Problem::Refused}) : std::nullopt;
    emit changed();
    emit settled();
}

void Draft::useFolder(const QString &path)
{
    const QString typed = path.startsWith("~/"_L1) ? QDir::home().filePath(path.mid(2)) : path;
    const QString folder = typed.isEmpty() ? typed : QDir::cleanPath(QDir::current().absoluteFilePath(typed));
    const bool isFresh = !m_isEdited || m_projectProblem;
    const Result<std::optional<SubmitLine>> project =
        folder.isEmpty() || !isFresh ? std::nullopt : lineOfProject(folder);
    if (project && *project) {
        SubmitLine line = **project;
        line.namePrefix = line.namePrefix.isEmpty() ? namePrefixFor(line.spec.code) : line.namePrefix;
        fillFrom(line);
        return;
    }
    m_projectProblem = project ? std::nullopt : std::optional(Problem{Field::Code, project.error().message});
    edit([this, &folder](JobSpec &spec) {
        spec.code.folder = folder;
        if (folder.isEmpty())
            return;
        // The site's example belongs to its image, and not to this code.
        if (spec.words == m_initialSpec.words && !spec.origin) {
            const QString script =
                QDir(folder)
                    .entryList({u"train.py"_s, u"main.py"_s}, QDir::Files, QDir::Name | QDir::Reversed)
                    .value(0);
            spec.words =
                script.isEmpty() || spec.type != JobType::Training ? QStringList() : QStringList{u"python"_s, script};
            spec.replacesEntrypoint = !spec.words.isEmpty();
        }
        if (spec.name == m_initialSpec.name)
            spec.name = freshName(namePrefixFor(spec.code));
    });
}

void Draft::setExtras(const QString &flags)
{
    const Result<Extras> extras = extrasFromText(flags);
    m_extrasProblem = extras ? std::nullopt : std::optional(Problem{Field::Extras, extras.error().message});
    m_unreadExtras = extras ? QString() : flags;
    edit([&extras](JobSpec &spec) { spec.extras = extras.value_or(spec.extras); });
}

void Draft::fillFrom(const SubmitLine &line)
{
    adopt(line);
    emit replaced();
}

void Draft::restore(const SavedDraft &saved)
{
    adopt({saved.spec});
    // Exactly as it was: adopt() fills in what is blank.
    m_spec = saved.spec;
    m_isRestored = true;
    replan();
    // Words that can be read were refused only for being arguments.
    if (!saved.unreadCommand.isEmpty())
        setCommand(saved.unreadCommand, !commandFromText(saved.unreadCommand));
    if (!saved.unreadExtras.isEmpty())
        setExtras(saved.unreadExtras);
    emit replaced();
}

void Draft::adopt(const SubmitLine &line)
{
    m_isRestored = false;
    m_unreadCommand.clear();
    m_unreadExtras.clear();
    m_commandProblem.reset();
    m_extrasProblem.reset();
    m_projectProblem.reset();
    m_projectLookup.reset();
    m_pasteWarnings = line.warnings;
    if (line.attaches || line.startPatience)
        m_pasteWarnings.append(Tr::tr("--attach and --pod-running-timeout act only on the command line."));
    edit([this, &line](JobSpec &spec) {
        const QString current = std::exchange(spec, line.spec).nameSpace;
        if (spec.name.isEmpty())
            spec.name = freshName(line.namePrefix);
        // With a project it stays empty, and so cannot be submitted, until the cluster has named its namespace.
        if (spec.nameSpace.isEmpty() && line.project.isEmpty())
            spec.nameSpace = current;
        if (!m_capabilities.supports(Field::Namespace))
            spec.nameSpace.clear();
    });
    if (Namespaces *namespaces = m_cluster->namespaces(); namespaces && !line.project.isEmpty()) {
        m_projectLookup = std::make_unique<QObject>();
        namespaces->findProject(line.project, m_projectLookup.get(), [this](const Result<QString> &found) {
            edit([&found](JobSpec &spec) { spec.nameSpace = found.value_or(spec.nameSpace); });
            settle();
        });
    }
}

bool Draft::isRevealed(const Problem &problem) const
{
    return problem.severity != Problem::Invalid || !problem.fixes.isEmpty() || m_revealed.contains(problem.field);
}

void Draft::setRevealed(Field field, bool revealed)
{
    if (revealed)
        m_revealed.insert(field);
    else
        m_revealed.remove(field);
}

void Draft::conclude(const QList<Field> &fields)
{
    m_revealed.unite({fields.begin(), fields.end()});
    m_spec.volumes.removeAll(blankVolume());
    m_spec.ports.removeAll(Port());
    m_spec.environment.removeAll(Variable());
    m_spec.sweep.removeAll(Variable());
    m_spec.secretEnvironment.removeAll(SecretVariable());
    replan();
    settle();
}

void Draft::submit()
{
    if (m_isSubmitting)
        return;
    m_refusal.reset();
    m_check.reset();
    m_isSubmitting = true;
    m_settling.stop();
    emit changed();
    if (worstOf(typingProblems()) != Problem::Warning) {
        finishSubmission(failure({}));
        return;
    }
    const auto onPlanned = [this](const PlannedRequest &planned) {
        m_factsNamespace = m_spec.nameSpace;
        m_factsProblem.reset();
        m_facts = planned.facts;
    };
    m_requests = std::make_unique<QObject>();
    m_factsNamespace.reset();
    m_awaitsFacts = false;
    const auto onProgress = [this](const QString &message) {
        m_activity = message;
        emit changed();
    };
    m_cancel = gpuperch::submit(m_cluster, {m_spec}, Submitter::Mode::Create, m_requests.get(), onPlanned,
                                std::bind_front(&Draft::finishSubmission, this), onProgress);
}

void Draft::cancel() const
{
    if (m_isSubmitting && m_cancel)
        m_cancel();
}

void Draft::startFrom(const SiteDefaults &site)
{
    const Result<JobSpec> suggested = specFromText(site.newJobFlags.isEmpty() ? u"-g 1"_s : site.newJobFlags);
    m_siteProblem.reset();
    if (!suggested) {
        m_siteProblem =
            Problem{Field::None,
                    Tr::tr("The cluster's suggested values (newJob in the ConfigMap gpuperch) were left out. %1")
                        .arg(suggested.error().message),
                    Problem::Warning};
    }
    m_initialSpec = suggested.value_or(JobSpec());
    // The cluster must not choose a folder of this computer.
    m_initialSpec.code = {};
    m_initialSpec.name = m_spec.name;
    m_initialSpec.nameSpace = m_spec.nameSpace;
    m_spec = m_initialSpec;
}

void Draft::refreshFacts()
{
    m_factsNamespace = m_spec.nameSpace;
    m_requests = std::make_unique<QObject>();
    m_awaitsFacts = true;
    m_check.reset();
    // An invalid name is already a problem of the plan's; the request is only to keep one path through here.
    const QString asked = isLabelName(m_spec.nameSpace) ? m_spec.nameSpace : m_cluster->defaultNamespace();
    m_cluster->submitter()->gatherFacts(asked, m_requests.get(), [this](const Result<ClusterFacts> &facts) {
        m_awaitsFacts = false;
        m_factsProblem = facts ? std::nullopt : std::optional(problemFrom(facts.error()));
        if (facts && !m_isEdited && facts->site.newJobFlags != m_facts.site.newJobFlags)
            startFrom(facts->site);
        m_facts = facts.value_or(ClusterFacts{.site = m_facts.site});
        replan();
        settle();
    });
}

void Draft::replan()
{
    m_spec.stamp = m_stamp;
    m_plan = planRequest(m_cluster->submitter()->planner(), {m_spec}, m_facts);
    if (m_check && m_check->preview != m_plan.preview)
        m_check.reset();
    emit changed();
}

void Draft::settle()
{
    m_settling.stop();
    if (!m_isSubmitting && m_factsNamespace != m_spec.nameSpace)
        refreshFacts();
    else
        check();
    emit settled();
}

// A refusal is asked about again, since the user may have removed its cause elsewhere.
void Draft::check()
{
    if (m_isSubmitting || m_refusal || m_awaitsFacts || m_factsProblem || !m_plan.isAcceptable()
        || (m_check && worstOf(m_check->problems) == Problem::Warning))
        return;
    m_check = std::make_unique<Check>(m_plan.preview);
    // The runs of a sweep are alike, and trying them all would take hundreds of requests at each pause in typing.
    const auto *sweep = std::any_cast<SweepPlan>(&m_plan.payload);
    const auto take = [this](const Result<SubmitResult> &result) {
        m_check->isAnswered = true;
        for (const QString &warning : result ? result->warnings : QStringList())
            m_check->problems.append({Field::None, warning, Problem::Warning});
        if (!result)
            m_check->problems.append(problemFrom(result.error()));
        emit changed();
        emit settled();
    };
    m_cluster->submitter()->submit(sweep ? sweep->missing.first().plan : m_plan, Submitter::Mode::Check,
                                   &m_check->request, take);
}

void Draft::finishSubmission(const Result<SubmitResult> &receipt)
{
    m_isSubmitting = false;
    m_activity.clear();
    // Even an attempt that was taken back may have written something.
    m_stamp = newStamp();
    replan();
    if (receipt) {
        SubmitResult told = *receipt;
        if (m_spec.serviceType == ServiceType::PortForward && !m_spec.isBoardItself()
            && !BoardCommand::recognise(m_spec.words))
            told.notes.append(Tr::tr("Once it runs, Connect opens its port %1.").arg(m_spec.ports.first().container));
        emit submitted(told);
        return;
    }
    // The plan shows its own problems.
    if (!receipt.error().message.isEmpty() && m_plan.isAcceptable())
        m_refusal = problemFrom(receipt.error());
    emit changed();
    settle();
    emit refused();
}

} // namespace gpuperch
