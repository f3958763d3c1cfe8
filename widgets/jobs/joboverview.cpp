#include "widgets/jobs/joboverview.h"

#include "base/duration.h"
#include "base/shellwords.h"
#include "models/feeds/jobreadings.h"
#include "models/feeds/occupancy.h"
#include "models/rules/diagnosis/remedy.h"
#include "models/workspace/workspace.h"
#include "widgets/jobs/jobactions.h"
#include "widgets/jobs/jobactivity.h"
#include "widgets/jobs/replicalist.h"
#include "widgets/look/controls.h"
#include "widgets/look/factlist.h"

#include <QAction>
#include <QDateTime>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

QString acceleratorsOf(const Job &job)
{
    return job.gpuParts.isEmpty() ? gpuCountText(job.gpus) : job.gpusText();
}

// Spares the cluster a request for every row that an arrow key passes over.
constexpr auto fetchDelay = 120ms;
constexpr int widthForThreeCards = 1000;
constexpr int leastCurveHeight = 180;
constexpr int factsHeight = 300;

QString headlineOf(Reason denial)
{
    static const QHash<Reason, QString> headlines{{Reason::InsufficientGPUs, Tr::tr("Waiting for GPUs")},
                                                  {Reason::Fragmented, Tr::tr("Waiting for GPUs on one node")},
                                                  {Reason::NeverFits, Tr::tr("Fits no current node")},
                                                  {Reason::Unschedulable, Tr::tr("Waiting for a node")},
                                                  {Reason::Tainted, Tr::tr("The nodes are reserved")},
                                                  {Reason::QuotaExceeded, Tr::tr("Waiting for quota")},
                                                  {Reason::PolicyRefused, Tr::tr("Refused by a policy")},
                                                  {Reason::WaitingInQueue, Tr::tr("Waiting in a queue")},
                                                  {Reason::VolumeMissing, Tr::tr("Waiting for a volume")},
                                                  {Reason::VolumeBusy, Tr::tr("Waiting for a volume")},
                                                  {Reason::ImagePull, Tr::tr("Waiting for its image")},
                                                  {Reason::ConfigMissing, Tr::tr("Something is missing")}};
    return headlines.value(denial, Tr::tr("Waiting to start"));
}

QString evidenceTitleOf(const Progress &progress)
{
    if (progress.reason == Reason::ExitCode || progress.reason == Reason::GPUOutOfMemory
        || progress.reason == Reason::SharedMemory)
        return Tr::tr("What the log says");
    return progress.evidence.contains("nodes are available"_L1) ? Tr::tr("What the scheduler said") : QString();
}

QString titleOf(const Job &job)
{
    if (isIn(StateGroup::Waiting, job.progress.state)
        && (job.progress.reason != Reason::None || job.progress.state == JobState::Pending))
        return headlineOf(job.progress.reason);
    switch (job.progress.state) {
    case JobState::Running:
        return job.nodes.isEmpty() ? Tr::tr("Running")
                                   : Tr::tr("Running on %1").arg(oneLine(job.nodes.join(u", "), 60));
    case JobState::Succeeded:
    case JobState::Failed:
        if (job.finishedAt == 0)
            break;
        return Tr::tr("%1 after %2")
            .arg(nameOf(job.progress.state), durationText(std::chrono::seconds(job.finishedAt - job.createdAt)));
    default:
        break;
    }
    return nameOf(job.progress.state);
}

QString messageOf(const Job &job)
{
    if (!job.progress.message.isEmpty())
        return job.progress.message;
    if (job.progress.state == JobState::Starting)
        return Tr::tr("Its node is fetching the image and mounting the volumes.");
    if (job.progress.state == JobState::Suspended)
        return Tr::tr("Nothing of it runs, and it holds no GPU. Resuming starts the program again.");
    if (job.progress.state == JobState::Running)
        return job.gpus > 0 || !job.gpuParts.isEmpty() ? Tr::tr("It holds %1.").arg(acceleratorsOf(job))
                                                       : Tr::tr("It holds no GPU.");
    if (job.progress.state == JobState::Succeeded)
        return job.hasBoard ? Tr::tr("It holds no GPU now, and its TensorBoard is still there.")
                            : Tr::tr("It holds no GPU now.");
    return {};
}

QString resourcesOf(const Job &job, const JobDetails &details, const QString &gpusWithModel)
{
    QStringList parts{gpusWithModel.isEmpty() ? acceleratorsOf(job) : gpusWithModel};
    if (!details.cpu.isEmpty())
        parts.append(Tr::tr("CPU %1").arg(details.cpu));
    if (!details.memory.isEmpty())
        parts.append(Tr::tr("memory %1").arg(details.memory));
    return parts.join(u" · ");
}

} // namespace

JobOverview::JobOverview(Workspace &workspace, JobActions &actions, const JobReadings &readings)
    : m_workspace(workspace),
      m_actions(actions),
      m_readings(readings),
      m_standing(new Notice),
      m_boardTrouble(new Notice),
      m_name(makeParagraph({}, role::title)),
      m_facts(new FactList),
      m_replicas(new ReplicaList),
      m_gauges(new GaugesCard),
      m_curve(new CurveCard),
      m_lastLines(new LastLinesCard)
{
    setObjectName("jobOverview");
    QVBoxLayout *state = column({m_standing, m_gauges, m_boardTrouble, m_replicas}, 12);
    state->addWidget(m_lastLines, 1000);
    state->addStretch(1);
    m_liveCards = row({}, 12);
    m_liveCards->addWidget(fill(new QWidget, state), 1);
    m_liveCards->addWidget(m_curve, 1);
    QWidget *facts = makeScrollable(fill(new QWidget, column({m_name, m_facts, nullptr}), 13, 6));
    facts->setFocusPolicy(Qt::TabFocus);
    facts->setAccessibleName(Tr::tr("About the job"));
    facts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_factsCard = fill(makeCard(), row({facts}), 1, 5);
    m_cards = row({fill(new QWidget, m_liveCards), m_factsCard}, 12);
    fill(this, row({makeScrollable(fill(new QWidget, m_cards, 16, 12))}));

    connect(&m_glance, &JobGlance::changed, this, &JobOverview::showActivity);
    connect(&readings, &JobReadings::changed, this, &JobOverview::showActivity);
    m_fetchDelay.setSingleShot(true);
    connect(&m_fetchDelay, &QTimer::timeout, this, &JobOverview::fetchDetails);
    connect(&workspace, &Workspace::permissionsChanged, this, [this] {
        if (m_job)
            showStanding();
        followActivity();
    });
}

void JobOverview::setJob(const JobPtr &job)
{
    const JobPtr before = std::exchange(m_job, job);
    if (before == job)
        return;
    if (!job || !before || before->ref() != job->ref()) {
        m_request.reset();
        m_details = {};
    }
    if (!job || !before || before->ref() != job->ref() || before->progress != job->progress) {
        m_diagnosis.reset();
        m_diagnosing.reset();
        m_fetchDelay.start(fetchDelay);
    }
    followOccupancy();
    if (job) {
        showStanding();
        showFacts();
        m_replicas->setReplicas(job->replicas);
    }
    followActivity();
}

void JobOverview::resizeEvent(QResizeEvent *event)
{
    QWidget::resizeEvent(event);
    arrangeCards();
}

// Also sent when the window is minimised and restored.
void JobOverview::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    m_isShown = true;
    followActivity();
}

void JobOverview::hideEvent(QHideEvent *event)
{
    QWidget::hideEvent(event);
    m_isShown = false;
    m_glance.follow(nullptr, nullptr, false);
}

void JobOverview::followActivity()
{
    ShownCluster *home = m_job && m_isShown ? m_workspace.shownNamed(m_job->context) : nullptr;
    m_glance.follow(home ? home->cluster() : nullptr, m_job,
                    home && home->permissions().denialReason(UserAction::ReadLogs, m_job->nameSpace).isEmpty());
    showActivity();
}

void JobOverview::showActivity()
{
    if (!m_job || !m_isShown)
        return;
    const bool isRunning = m_job->progress.state == JobState::Running;
    m_gauges->present(isRunning ? m_readings.progressOf(*m_job) : std::nullopt, m_glance.gpuUse());
    m_curve->present(m_readings.curveOf(*m_job));
    m_lastLines->present(m_glance.lastLines());
    arrangeCards();
}

void JobOverview::arrangeCards()
{
    const bool isTall = height() > width();
    const bool hasCurve = !m_curve->isHidden();
    m_liveCards->setDirection(isTall ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    const auto placeFacts = [this](QBoxLayout::Direction direction, int liveStretch, int factsStretch) {
        m_cards->setDirection(direction);
        m_cards->setStretch(0, liveStretch);
        m_cards->setStretch(1, factsStretch);
        m_factsCard->setMinimumHeight(direction == QBoxLayout::TopToBottom ? factsHeight : 0);
    };
    // Where the live cards fill the first screen, the curve must still be whole in it.
    const bool isCramped = !isTall && hasCurve && width() < widthForThreeCards;
    const int screenful = std::max(height() - 24, leastCurveHeight);
    m_curve->setMinimumHeight(isCramped ? screenful : 0);
    m_curve->setMaximumHeight(isCramped ? screenful : QWIDGETSIZE_MAX);
    m_liveCards->setAlignment(m_curve, isCramped ? Qt::AlignTop : Qt::Alignment());
    if (isTall) {
        const bool hasOutput = hasCurve || !m_lastLines->isHidden();
        placeFacts(QBoxLayout::TopToBottom, hasOutput ? 1 : 0, hasOutput ? 0 : 1);
    } else if (isCramped) {
        placeFacts(QBoxLayout::TopToBottom, 0, 0);
    } else {
        placeFacts(QBoxLayout::LeftToRight, hasCurve ? 7 : 3, 3);
    }
}

void JobOverview::followOccupancy()
{
    const Reason reason = m_job ? m_job->progress.reason : Reason::None;
    const bool awaitsRoom =
        reason == Reason::InsufficientGPUs || reason == Reason::Fragmented || reason == Reason::Unschedulable;
    const ShownCluster *home = awaitsRoom ? m_workspace.shownNamed(m_job->context) : nullptr;
    const std::shared_ptr<Occupancy> before = std::exchange(m_occupancy, home ? home->occupancy() : nullptr);
    if (before && before != m_occupancy)
        before->disconnect(this);
    if (m_occupancy && before != m_occupancy)
        connect(m_occupancy.get(), &Occupancy::changed, this, &JobOverview::showStanding);
}

void JobOverview::fetchDetails()
{
    const ShownCluster *home = m_job ? m_workspace.shownNamed(m_job->context) : nullptr;
    if (!home || !home->cluster())
        return;
    m_request = std::make_unique<QObject>();
    home->cluster()->jobs().describe(m_job->ref(), m_request.get(), [this](const Result<JobDetails> &details) {
        // The row's own facts are on show already, and the list says if the cluster is out of reach.
        m_details = details.value_or(JobDetails());
        showFacts();
    });

    // The list reads the logs of only the latest failures.
    if (m_job->progress.reason != Reason::ExitCode || !m_job->progress.evidence.isEmpty())
        return;
    m_diagnosing = std::make_unique<QObject>();
    home->cluster()->jobs().diagnose(m_job->ref(), m_diagnosing.get(), [this](const Result<Job> &job) {
        m_diagnosis = job && job->progress.state == m_job->progress.state ? std::optional(job->progress) : std::nullopt;
        showStanding();
    });
}

QList<Offer> JobOverview::offersFor(const Progress &progress) const
{
    QList<Offer> offers;
    const auto offerRemedy = [&](const Remedy &remedy) {
        if (m_actions.canApply(*m_job, remedy))
            offers.append({labelOf(remedy), [this, remedy] { m_actions.apply(m_job, remedy); }});
    };
    const auto offerAction = [&](JobActions::Id id, const QString &label) {
        if (QAction *action = m_actions.action(id); action->isEnabled())
            offers.append({label, [action] { action->trigger(); }});
    };

    offerRemedy(progress.remedy);
    if (progress.state == JobState::Failed && progress.remedy.action != Remedy::ShowLogs)
        offerRemedy({Remedy::ShowLogs});
    if (progress.state == JobState::Suspended)
        offerAction(JobActions::Resume, Tr::tr("Resume it"));
    if (!offers.isEmpty() && progress.remedy.action != Remedy::ShowLogs)
        return offers;
    if (progress.state == JobState::Running && !m_job->ports.isEmpty()
        && m_actions.action(JobActions::OpenPort)->isEnabled())
        offers.append({Tr::tr("Open port %1").arg(m_job->ports.first()),
                       [this] { emit m_actions.portRequested(m_job->ref(), m_job->ports.first()); }});
    if (m_job->hasBoard && m_actions.action(JobActions::Connect)->isEnabled())
        offers.append({Tr::tr("Open TensorBoard"), [this] { emit m_actions.boardRequested(m_job->ref()); }});
    else if (!m_job->hasBoard && offers.isEmpty())
        offerAction(JobActions::SetLogDir, Tr::tr("Add a TensorBoard…"));
    return offers;
}

void JobOverview::showStanding()
{
    Job job = *m_job;
    job.progress = m_diagnosis.value_or(job.progress);
    if (const std::optional<StartEstimate> estimate = m_occupancy ? m_occupancy->estimateFor(job.id) : std::nullopt)
        job.progress.message += u' ' + Tr::tr("It may start %1, %2.").arg(estimate->text(), estimate->basis);
    m_standing->present({toneOf(job.progress), messageOf(job), job.progress.evidence, titleOf(job),
                         offersFor(job.progress), evidenceTitleOf(job.progress)});
    m_boardTrouble->present({Tone::Waiting, job.board.trouble.isEmpty()
                                                ? QString()
                                                : Tr::tr("Its TensorBoard cannot start. %1").arg(job.board.trouble)});
}

void JobOverview::showFacts()
{
    QStringList mounts;
    std::ranges::transform(m_details.mounts, std::back_inserter(mounts), &JobDetails::Mount::text);
    const ShownCluster *home = m_workspace.shownNamed(m_job->context);
    const FactList::Facts facts{
        {Tr::tr("Cluster"), m_workspace.showsSeveral() ? clusterTitleOf(m_job->context) : QString()},
        {Tr::tr("Kind"), m_job->kind == u"Job" ? QString() : m_job->kind},
        {Tr::tr("Owner"), oneLine(m_job->owner, 100)},
        {Tr::tr("Image"), m_job->image},
        {Tr::tr("Command"), oneLine(commandToText(m_details.command), 600)},
        {Tr::tr("Resources"), resourcesOf(*m_job, m_details, home ? home->gpusWithModelOf(*m_job) : QString())},
        {Tr::tr("Directory"), m_details.workingDir},
        {Tr::tr("Volumes"), mounts.join(u'\n')},
        {Tr::tr("TensorBoard"), m_job->logDir},
        {Tr::tr("Submitted"),
         QLocale().toString(QDateTime::fromSecsSinceEpoch(m_job->createdAt), QLocale::ShortFormat)},
    };

    m_name->setText(m_job->name);
    m_facts->setFacts(facts);
}

} // namespace gpuperch
