#include "widgets/jobs/joboverview.h"

#include "models/duration.h"
#include "models/shellwords.h"
#include "models/workspace.h"
#include "widgets/jobs/jobactions.h"
#include "widgets/look/controls.h"

#include <QAction>
#include <QDateTime>
#include <QGridLayout>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

// Spares the cluster a request for every row that an arrow key passes over.
constexpr auto fetchDelay = 120ms;

QString titleOf(const Job &job)
{
    switch (job.progress.state) {
    case JobState::Pending:
        return Tr::tr("Waiting to start");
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
    if (job.progress.state == JobState::Running)
        return job.gpus > 0 ? Tr::tr("It holds %1.").arg(gpuCountText(job.gpus)) : Tr::tr("It holds no GPU.");
    if (job.progress.state == JobState::Succeeded)
        return job.hasBoard ? Tr::tr("It holds no GPU now, and its TensorBoard is still there.")
                            : Tr::tr("It holds no GPU now.");
    return {};
}

QString resourcesOf(const Job &job, const JobDetails &details)
{
    QStringList parts{gpuCountText(job.gpus)};
    if (!details.cpu.isEmpty())
        parts.append(Tr::tr("CPU %1").arg(details.cpu));
    if (!details.memory.isEmpty())
        parts.append(Tr::tr("memory %1").arg(details.memory));
    return parts.join(u" · ");
}

} // namespace

JobOverview::JobOverview(Workspace &workspace, JobActions &actions)
    : m_workspace(workspace),
      m_actions(actions),
      m_standing(new Notice),
      m_name(makeParagraph({}, role::title)),
      m_facts(new QGridLayout)
{
    setObjectName("jobOverview");
    m_facts->setHorizontalSpacing(24);
    m_facts->setVerticalSpacing(6);
    m_facts->setColumnStretch(1, 1);
    QHBoxLayout *cards = row({}, 12);
    cards->addWidget(m_standing, 4);
    cards->addWidget(fill(makeCard(), column({m_name, m_facts, nullptr}), 14, 11), 5);
    fill(this, row({makeScrollable(fill(new QWidget, cards, 16, 12))}));

    m_fetchDelay.setSingleShot(true);
    connect(&m_fetchDelay, &QTimer::timeout, this, &JobOverview::fetchDetails);
}

void JobOverview::setJob(const JobPtr &job)
{
    const JobPtr before = std::exchange(m_job, job);
    if (before == job)
        return;
    if (!job || !before || before->id != job->id) {
        m_request.reset();
        m_details = {};
        m_fetchDelay.start(fetchDelay);
    }
    if (job) {
        showStanding();
        showFacts();
    }
}

void JobOverview::fetchDetails()
{
    if (!m_job)
        return;
    m_request = std::make_unique<QObject>();
    m_workspace.cluster()->jobs().describe(m_job->ref(), m_request.get(), [this](const Result<JobDetails> &details) {
        // The row's own facts are on show already, and the list says if the cluster is out of reach.
        m_details = details.value_or(JobDetails());
        showFacts();
    });
}

void JobOverview::showStanding()
{
    QList<Offer> offers;
    if (QAction *action = m_job->hasBoard ? m_actions.connectAction() : m_actions.logDirAction(); action->isVisible())
        offers.append({m_job->hasBoard ? Tr::tr("Open TensorBoard") : Tr::tr("Add a TensorBoard…"),
                       [action] { action->trigger(); }});
    m_standing->present(
        {toneOf(m_job->progress), messageOf(*m_job), m_job->progress.evidence, titleOf(*m_job), offers});
}

void JobOverview::showFacts()
{
    QStringList mounts;
    std::ranges::transform(m_details.mounts, std::back_inserter(mounts), &JobDetails::Mount::text);
    const QList<std::pair<QString, QString>> facts{
        {Tr::tr("Image"), m_job->image},
        {Tr::tr("Command"), oneLine(commandToText(m_details.command), 600)},
        {Tr::tr("Directory"), m_details.workingDir},
        {Tr::tr("Resources"), resourcesOf(*m_job, m_details)},
        {Tr::tr("Volumes"), mounts.join(u'\n')},
        {Tr::tr("TensorBoard"), m_job->logDir},
        {Tr::tr("Submitted"),
         QLocale().toString(QDateTime::fromSecsSinceEpoch(m_job->createdAt), QLocale::ShortFormat)},
    };

    m_name->setText(m_job->name);
    while (const std::unique_ptr<QLayoutItem> item{m_facts->takeAt(0)})
        delete item->widget();
    int line = 0;
    for (const auto &[name, value] : facts) {
        if (value.isEmpty())
            continue;
        if (line > 0)
            m_facts->addWidget(makeRule(), line++, 0, 1, 2);
        m_facts->addWidget(makeLabel(name, role::muted), line, 0, Qt::AlignTop);
        m_facts->addWidget(makeParagraph(value), line++, 1);
    }
}

} // namespace gpuperch
