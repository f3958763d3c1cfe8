#include "widgets/jobs/eventstab.h"

#include "base/duration.h"
#include "base/text.h"
#include "models/rules/glossary/glossary.h"
#include "widgets/look/controls.h"
#include "widgets/look/rowtable.h"
#include "widgets/look/wrappingrow.h"

#include <QDateTime>
#include <QHeaderView>
#include <QLineEdit>
#include <QScrollBar>

namespace gpuperch {

namespace {

RowTable *makeEventTable()
{
    using Column = RowTable::Column;
    auto *table = new RowTable({{Tr::tr("Time"), 90, 0},
                                {Tr::tr("After"), 80, 0, Column::Secondary, 1},
                                {Tr::tr("Event"), 110, 0, Column::Pill},
                                {Tr::tr("About"), 84, 1, Column::Secondary, 2},
                                {Tr::tr("Message"), 200, 5},
                                {Tr::tr("Kubernetes' term"), 150, 0, Column::Secondary, 1}});
    table->setAccessibleName(Tr::tr("Events"));
    table->verticalHeader()->setDefaultSectionSize(30);
    return table;
}

QString eventTimeText(qint64 seconds)
{
    const QDateTime time = QDateTime::fromSecsSinceEpoch(seconds);
    return time.toString(time.date() == QDate::currentDate() ? u"HH:mm:ss"_s : u"MMM d HH:mm:ss"_s);
}

// The names of a job's pods begin with its own, which would fill the column.
QString subjectOf(const JobEvent &event, const JobPtr &job)
{
    if (!job || event.subject == job->name)
        return Tr::tr("The job");
    const auto replica = std::ranges::find(job->replicas, event.subject, &Replica::name);
    return replica == job->replicas.end() ? event.subject
           : job->replicas.size() == 1    ? Tr::tr("Its pod")
                                          : replica->title;
}

} // namespace

EventsTab::EventsTab() : LazyTab(new QWidget, false), m_table(makeEventTable())
{
    QLineEdit *filter = makeFilterBox(Tr::tr("Filter events"), {});
    connect(filter, &QLineEdit::textChanged, m_table, &RowTable::setFilter);
    fill(widget(0), column({fill(new QWidget, wrappingRow({filter}), 16, 4), m_table}, 0));
}

void EventsTab::ask(Cluster &cluster, const JobRef &job, QObject *owner)
{
    cluster.jobs().watchEvents(job, owner, [this](const Listing<JobEvent> &listing) {
        if (listing.status.state == FeedStatus::Unavailable)
            showFailure(Tr::tr("Cannot read the events"), *listing.status.error);
        else if (listing.status.isComplete())
            showEvents(listing.rows);
    });
}

void EventsTab::showEvents(const QList<JobEvent> &events)
{
    QList<RowTable::Row> rows;
    for (const JobEvent &event : events) {
        const QString repeats =
            event.count > 1 ? u' ' + Tr::tr("(%1 times, last at %2)").arg(event.count).arg(eventTimeText(event.lastAt))
                            : QString();
        const QString elapsed = rows.isEmpty()
                                    ? QString()
                                    : u'+' + durationText(std::chrono::seconds(event.firstAt - events.first().firstAt));
        rows.append({QString::number(rows.size()),
                     {eventTimeText(event.firstAt), elapsed, eventTitleOf(event.reason), subjectOf(event, job()),
                      event.message + repeats, event.reason},
                     event.isWarning ? Tone::Waiting : Tone::Neutral,
                     {{0, event.firstAt}, {1, event.firstAt}}});
    }
    const bool isAtEnd =
        m_table->verticalScrollBar()->value() == m_table->verticalScrollBar()->maximum() || currentIndex() != 0;
    m_table->setRows(rows);
    showContent();
    if (isAtEnd)
        m_table->scrollToBottom();
}

} // namespace gpuperch
