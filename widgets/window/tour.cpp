#include "widgets/window/tour.h"

#include "models/feeds/occupancy.h"
#include "models/formats/imports/templateformat.h"
#include "models/storage/templates.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/notice.h"

namespace gpuperch {

namespace {

struct TourStep
{
    QString title;
    QString text;
    Tour::Event endsWith;
    QString templateName;
};

QList<TourStep> tourSteps()
{
    using enum Tour::Event;
    return {
        {Tr::tr("Submit a job"),
         Tr::tr("The template trains a small model on one GPU, with TensorBoard. Look through its pages, then press "
                "Submit."),
         Submitted, u"first-job"_s},
        {Tr::tr("Ask for too much"),
         Tr::tr("This one wants all the GPUs that you can get, and your first job holds one. The wizard tells you "
                "beforehand that it will wait. Submit it anyway."),
         Submitted, u"big-job"_s},
        {Tr::tr("Watch the queue"),
         Tr::tr("The list says why it waits. Open Queues, on the left, to see its place in line."), SawQueues},
        {Tr::tr("Connect"),
         Tr::tr("Go back to Jobs, select first-job and press Connect. Its TensorBoard opens in a tab."), Connected},
        {Tr::tr("Make room"),
         Tr::tr("A job keeps its GPUs until it ends. Go back to Jobs, select both of yours and delete them. What they "
                "wrote stays on the volume."),
         MadeRoom},
        {Tr::tr("Try two learning rates"),
         Tr::tr("A sweep submits one job for each value of a variable. Here it is LR, on the first page."), Submitted,
         u"lr-sweep"_s},
        {Tr::tr("Compare"),
         Tr::tr(
             "Both runs are selected, and their curves appear below; with one GPU, they take turns. Press Compare to "
             "have them in one TensorBoard."),
         Compared},
        {Tr::tr("Let a job fail"), Tr::tr("This one has a typing mistake in its command. Submit it as it is."),
         Submitted, u"broken-job"_s},
        {Tr::tr("Mend it"),
         Tr::tr("Once it has failed, the pane below says why. Press the button there that changes the command, spell "
                "python correctly, and submit the copy."),
         Succeeded},
    };
}

/// Returns how many GPUs the namespace's quotas allow at a time, or nullopt if none is known to limit them.
std::optional<qint64> gpuQuotaIn(const QueueView &view, const QString &nameSpace)
{
    std::optional<qint64> least;
    for (const Queue &queue : view.queues) {
        if (queue.kind != Queue::Quota || queue.nameSpace != nameSpace)
            continue;
        // A limit of none is for a kind of GPU that is not to be used.
        for (const QueueQuota &allowance : queue.allowances) {
            if (const qint64 gpus = allowance.limit.value_or(0) / 1000; gpus > 0 && isGpuResource(allowance.resource))
                least = std::min(gpus, least.value_or(gpus));
        }
    }
    return least;
}

} // namespace

bool Tour::isOffered(const Workspace &workspace)
{
    return workspace.cluster() && workspace.cluster()->submitter()
           && std::ranges::all_of(tourSteps(), [&workspace](const TourStep &step) {
                  return step.templateName.isEmpty() || workspace.site().templates.contains(step.templateName);
              });
}

Tour::Tour(const Workspace &workspace)
    : m_workspace(workspace),
      m_title(makeLabel({}, role::strong)),
      m_text(makeParagraph()),
      m_offers(new OfferBar(Qt::AlignRight))
{
    setObjectName("tour");
    QHBoxLayout *strip = row({m_offers}, 16);
    strip->insertLayout(0, column({m_title, m_text}, 2), 1);
    fill(this, strip, 16, 8);
    hide();
    connect(&workspace.jobs(), &JobStore::jobsChanged, this, &Tour::observeJobs);
    connect(&workspace, &Workspace::changed, this, [this] {
        if (isHidden() || !isOffered(m_workspace))
            end();
        else
            m_occupancy = m_workspace.occupancy();
    });
}

void Tour::start()
{
    m_jobIds.clear();
    m_occupancy = m_workspace.occupancy();
    show();
    goTo(0);
}

void Tour::end()
{
    m_occupancy.reset();
    hide();
}

void Tour::observe(Event event)
{
    if (const QList<TourStep> steps = tourSteps();
        !isHidden() && m_step < steps.size() && steps[m_step].endsWith == event)
        goTo(m_step + 1);
}

void Tour::observeSubmission(const SubmitResult &receipt)
{
    if (!isHidden())
        m_jobIds.append(receipt.job.id);
    observe(Event::Submitted);
}

void Tour::goTo(qsizetype step)
{
    m_step = step;
    const QList<TourStep> steps = tourSteps();
    if (step == steps.size()) {
        m_title->setText(Tr::tr("That is the tour"));
        m_text->setText(Tr::tr("Delete its jobs to free their GPUs. Ctrl+K finds every command, and your own cluster "
                               "is at the top left."));
        m_offers->setOffers({{Tr::tr("Done"), [this] { end(); }}});
        return;
    }
    m_title->setText(Tr::tr("Step %1 of %2: %3").arg(step + 1).arg(steps.size()).arg(steps[step].title));
    m_text->setText(steps[step].text);
    QList<Offer> offers{{Tr::tr("Skip"), [this] { goTo(m_step + 1); }}, {Tr::tr("End the tour"), [this] { end(); }}};
    if (const QString name = steps[step].templateName; !name.isEmpty())
        offers.prepend({Tr::tr("Open the template"), [this, name] { openTemplate(name); }});
    m_offers->setOffers(offers, !steps[step].templateName.isEmpty());
}

void Tour::openTemplate(const QString &name)
{
    Result<SubmitLine> line = siteTemplate(m_workspace.site(), name);
    if (!line) {
        m_text->setText(line.error().message);
        return;
    }
    // A job that asks for more than the whole quota would be refused, where the tour wants it to wait.
    const std::optional<qint64> quota =
        m_occupancy ? gpuQuotaIn(m_occupancy->queues(), m_workspace.homeNamespace()) : std::nullopt;
    if (quota && line->spec.gpus.toLongLong() > *quota)
        line->spec.gpus = QString::number(*quota);
    emit draftRequested(*line);
}

void Tour::observeJobs()
{
    if (isHidden() || m_jobIds.isEmpty())
        return;
    const QHash<QString, JobPtr> &jobs = m_workspace.jobs().jobsById();
    const auto wantsRoom = [&jobs](const QString &id) {
        return jobs.contains(id) && jobs[id]->progress.state < JobState::Suspended;
    };
    if (std::ranges::none_of(m_jobIds, wantsRoom))
        observe(Event::MadeRoom);
    if (const JobPtr latest = jobs.value(m_jobIds.last()); latest && latest->progress.state == JobState::Succeeded)
        observe(Event::Succeeded);
}

} // namespace gpuperch
