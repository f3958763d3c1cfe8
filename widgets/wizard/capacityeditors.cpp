#include "widgets/wizard/capacityeditors.h"

#include "base/text.h"
#include "models/feeds/nodehealthfeed.h"
#include "models/feeds/occupancy.h"
#include "models/rules/capacity/advice.h"
#include "models/workspace/draft.h"
#include "widgets/look/controls.h"
#include "widgets/look/notice.h"
#include "widgets/wizard/bindings.h"
#include "widgets/wizard/formpage.h"

#include <QComboBox>

namespace gpuperch {

namespace {

struct LiveChoice
{
    QString title;
    bool isChosen = false;
    std::function<void(JobSpec &)> apply;
};

/// The first choice is the default; a later one that is chosen too is more exact.
void addLiveChoice(FormPage *page, const QString &label, Draft &draft, const Occupancy &occupancy,
                   const std::function<QList<LiveChoice>()> &choices)
{
    QComboBox *box = makeComboBox();
    box->setAccessibleName(label);
    QWidget *line = fill(new QWidget, column({makeLabel(label), box}, 5));
    page->addWidget(line);
    const auto refresh = [=] {
        const QList<LiveChoice> current = choices();
        for (int index = 0; index < current.size(); ++index)
            index < box->count() ? box->setItemText(index, current[index].title) : box->addItem(current[index].title);
        while (box->count() > current.size())
            box->removeItem(box->count() - 1);
        const auto chosen = std::find_if(current.crbegin(), current.crend(), std::mem_fn(&LiveChoice::isChosen));
        box->setCurrentIndex(static_cast<int>(current.crend() - chosen) - 1);
        line->setVisible(current.size() > 1);
    };
    QObject::connect(&occupancy, &Occupancy::changed, box, refresh);
    follow(draft, box, refresh);
    QObject::connect(box, &QComboBox::activated, &draft, [&draft, choices](int index) {
        if (const QList<LiveChoice> current = choices(); index < current.size())
            draft.edit(current[index].apply);
    });
}

LiveChoice choiceOf(const QString &title, QString Extras::*member, const QString &value, const JobSpec &spec)
{
    return {title, spec.extras.*member == value, [=](JobSpec &edited) { edited.extras.*member = value; }};
}

QList<LiveChoice> modelChoices(const QList<GpuOffer> &offers, const JobSpec &spec)
{
    QList<LiveChoice> choices;
    for (const GpuOffer &offer : offers)
        choices.append({offer.title, offer.isChosenIn(spec), [=](JobSpec &edited) { choose(offer, offers, edited); }});
    return choices;
}

QList<LiveChoice> queueChoices(const QueueView &view, const JobSpec &spec)
{
    QList<LiveChoice> choices{choiceOf(Tr::tr("None"), &Extras::queue, {}, spec)};
    for (const Queue &queue : view.queues) {
        const auto isChild = [&queue](const Queue &other) {
            return other.kind == queue.kind && other.parent == queue.name;
        };
        if ((queue.kind == Queue::KueueLocal && queue.nameSpace == spec.nameSpace)
            || ((queue.kind == Queue::Kai || queue.kind == Queue::Volcano || queue.kind == Queue::Capacity)
                && std::ranges::none_of(view.queues, isChild)))
            choices.append(choiceOf(queue.isHeld ? Tr::tr("%1 (held)").arg(queue.name) : queue.name, &Extras::queue,
                                    queue.name, spec));
        // Kueue and KAI put a job in these unless it names another.
        if ((queue.kind == Queue::KueueLocal && queue.nameSpace == spec.nameSpace && queue.name == u"default")
            || queue.kind == Queue::Kai)
            choices.first().title = Tr::tr("The cluster's default");
    }
    return choices;
}

QList<LiveChoice> priorityChoices(const QueueView &view, const JobSpec &spec)
{
    QList<LiveChoice> choices{choiceOf(Tr::tr("The default"), &Extras::priority, {}, spec)};
    for (const Priority &priority : view.priorities) {
        if (!priority.isOfQueues || !spec.extras.queue.isEmpty())
            choices.append(
                choiceOf(u"%1 (%2)"_s.arg(priority.name).arg(priority.value), &Extras::priority, priority.name, spec));
    }
    return choices;
}

// The scheduler knows nothing of a node's health, and places jobs on a broken GPU as on any other.
void warnOfFaults(Notice::Content &content, Draft &draft, QStringList nodes, const QMap<QString, QString> &faults)
{
    nodes.removeIf([&faults](const QString &node) { return !faults.contains(node); });
    if (nodes.isEmpty() || draft.spec().gpuCount() == 0)
        return;
    const QString first = oneLine(faults.value(nodes.first()), 80);
    content.tone = Tone::Waiting;
    content.title = Tr::tr("%1, but may fail").arg(content.title);
    content.message +=
        u' '
        + (nodes.size() == 1 ? Tr::tr("But %1 is unhealthy: %2.").arg(nodes.first(), first)
                             : Tr::tr("But %1 of the nodes that it may get are unhealthy.").arg(nodes.size()));
    content.offers.append(
        {nodes.size() == 1 ? Tr::tr("Avoid that node") : Tr::tr("Avoid those nodes"),
         [&draft, nodes] { draft.edit([&nodes](JobSpec &spec) { spec.extras.avoidedNodes += nodes; }); }});
}

Notice::Content forecastNotice(Draft &draft, const Occupancy &occupancy, const QMap<QString, QString> &faults)
{
    // A job that cannot be submitted does not start now, whatever room there is.
    if (!draft.plan().demand || draft.isSubmitting() || worstOf(draft.problems()) != Problem::Warning
        || occupancy.status().state == FeedStatus::Loading)
        return {};
    if (occupancy.status().state != FeedStatus::Live)
        return {.message = Tr::tr("gpuperch cannot get up-to-date figures from the cluster."),
                .title = Forecast().title()};
    const ClusterSnapshot situation{occupancy.fleet(), occupancy.queues(), occupancy.evidence(), draft.facts(),
                                    QDateTime::currentSecsSinceEpoch()};
    const Forecast forecast = forecastOf(*draft.plan().demand, situation);
    Notice::Content content{
        .tone = forecast.isPartial ? Tone::Waiting
                                   : QList{Tone::Good, Tone::Neutral, Tone::Waiting, Tone::Waiting}.at(forecast.kind),
        .message = forecast.message,
        .title = forecast.title()};
    warnOfFaults(content, draft, forecast.nodes, faults);
    const auto plan = [&](const JobSpec &spec) {
        return occupancy.cluster()->submitter()->planner().planJob(spec, draft.facts());
    };
    // No more fit side by side.
    for (const Fix &fix : changesThatHelp(draft.spec(), plan, situation).mid(0, 2))
        content.offers.append({fix.label, [&draft, fix] { draft.edit(fix.apply); }});
    return content;
}

class ForecastNotice : public Notice
{
public:
    ForecastNotice(Draft &draft, std::shared_ptr<Occupancy> occupancy) : m_occupancy(std::move(occupancy))
    {
        m_pause.setSingleShot(true);
        m_pause.setInterval(150);
        m_pause.callOnTimeout(this, [this, &draft] {
            present(forecastNotice(draft, *m_occupancy, m_health ? m_health->faults() : QMap<QString, QString>()));
        });
        connect(&draft, &Draft::changed, &m_pause, qOverload<>(&QTimer::start));
        connect(m_occupancy.get(), &Occupancy::changed, &m_pause, qOverload<>(&QTimer::start));
        if (m_occupancy->cluster()->nodes())
            connect(&m_health.emplace(*m_occupancy), &NodeHealthFeed::changed, &m_pause, qOverload<>(&QTimer::start));
        m_pause.start();
    }

private:
    // The occupancy is declared first so that it outlives the feed.
    const std::shared_ptr<Occupancy> m_occupancy;
    std::optional<NodeHealthFeed> m_health;
    QTimer m_pause;
};

} // namespace

void addCapacityEditors(FormPage *page, Draft &draft, const std::shared_ptr<Occupancy> &occupancy)
{
    if (!occupancy)
        return;
    // Made anew only when the fleet changes, since that goes through every node.
    const auto offers = std::make_shared<QList<GpuOffer>>(gpuOffersOf(occupancy->fleet()));
    QObject::connect(occupancy.get(), &Occupancy::changed, page, [=] { *offers = gpuOffersOf(occupancy->fleet()); });
    addLiveChoice(page, Tr::tr("GPU model"), draft, *occupancy,
                  [offers, &draft] { return modelChoices(*offers, draft.spec()); });
    addLiveChoice(page, Tr::tr("Queue"), draft, *occupancy,
                  [occupancy, &draft] { return queueChoices(occupancy->queues(), draft.spec()); });
    addLiveChoice(page, Tr::tr("Priority"), draft, *occupancy,
                  [occupancy, &draft] { return priorityChoices(occupancy->queues(), draft.spec()); });
}

QWidget *makeForecast(Draft &draft, const std::shared_ptr<Occupancy> &occupancy)
{
    QWidget *notice = occupancy ? new ForecastNotice(draft, occupancy) : new Notice;
    notice->setObjectName("forecast");
    return notice;
}

} // namespace gpuperch
