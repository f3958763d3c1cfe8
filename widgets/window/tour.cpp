#include "widgets/window/tour.h"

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
         Tr::tr("This one wants all 8 GPUs of the node. The wizard tells you beforehand that it will wait. Submit it "
                "anyway."),
         Submitted, u"big-job"_s},
        {Tr::tr("Watch the queue"),
         Tr::tr("The list says why it waits. Open Queues, on the left, to see its place in line."), SawQueues},
        {Tr::tr("Connect"),
         Tr::tr("Go back to Jobs, select first-job and press Connect. Its TensorBoard opens in a tab."), Connected},
        {Tr::tr("Try two learning rates"),
         Tr::tr("A sweep submits one job for each value of a variable. Here it is LR, on the first page."), Submitted,
         u"lr-sweep"_s},
        {Tr::tr("Compare"),
         Tr::tr(
             "Both runs are selected, and their curves appear below. Press Compare to have them in one TensorBoard."),
         Compared},
        {Tr::tr("Let a job fail"), Tr::tr("This one has a typing mistake in its command. Submit it as it is."),
         Submitted, u"broken-job"_s},
        {Tr::tr("Mend it"),
         Tr::tr("Once it has failed, the pane below says why. Take its offer to change the command, spell python "
                "right, and submit the copy."),
         Succeeded},
    };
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
    connect(&workspace.jobs(), &JobStore::jobsChanged, this, &Tour::observeLatestJob);
    connect(&workspace, &Workspace::changed, this, [this] { setHidden(isHidden() || !isOffered(m_workspace)); });
}

void Tour::start()
{
    show();
    goTo(0);
}

void Tour::observe(Event event)
{
    if (const QList<TourStep> steps = tourSteps();
        !isHidden() && m_step < steps.size() && steps[m_step].endsWith == event)
        goTo(m_step + 1);
}

void Tour::observeSubmission(const SubmitResult &receipt)
{
    m_latestJobId = receipt.job.id;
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
        m_offers->setOffers({{Tr::tr("Done"), [this] { hide(); }}});
        return;
    }
    m_title->setText(Tr::tr("Step %1 of %2: %3").arg(step + 1).arg(steps.size()).arg(steps[step].title));
    m_text->setText(steps[step].text);
    QList<Offer> offers{{Tr::tr("Skip"), [this] { goTo(m_step + 1); }}, {Tr::tr("End the tour"), [this] { hide(); }}};
    if (const QString name = steps[step].templateName; !name.isEmpty()) {
        offers.prepend({Tr::tr("Open the template"), [this, name] {
                            if (const Result<SubmitLine> line = siteTemplate(m_workspace.site(), name))
                                emit draftRequested(*line);
                            else
                                m_text->setText(line.error().message);
                        }});
    }
    m_offers->setOffers(offers, !steps[step].templateName.isEmpty());
}

void Tour::observeLatestJob()
{
    if (const JobPtr job = m_workspace.jobs().jobsById().value(m_latestJobId);
        job && job->progress.state == JobState::Succeeded)
        observe(Event::Succeeded);
}

} // namespace gpuperch
