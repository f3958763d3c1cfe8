#include "widgets/jobs/eventstab.h"

#include "base/duration.h"
#include "base/text.h"
#include "widgets/look/rowtable.h"

#include <QDateTime>
#include <QHeaderView>
#include <QScrollBar>

namespace gpuperch {

namespace {

RowTable *makeEventTable()
{
    using Column = RowTable::Column;
    auto *table = new RowTable({{Tr::tr("Time"), 150, 0},
                                {Tr::tr("After"), 80, 0, Column::Secondary},
                                {Tr::tr("Event"), 190, 0, Column::Pill},
                                {Tr::tr("About"), 120, 1, Column::Secondary},
                                {Tr::tr("Message"), 200, 5}});
    table->setAccessibleName(Tr::tr("Events"));
    table->setSortingEnabled(false);
    table->verticalHeader()->setDefaultSectionSize(30);
    return table;
}

QString eventTimeText(qint64 seconds)
{
    const QDateTime time = QDateTime::fromSecsSinceEpoch(seconds);
    return time.toString(time.date() == QDate::currentDate() ? u"HH:mm:ss"_s : u"MMM d HH:mm:ss"_s);
}

} // namespace

EventsTab::EventsTab() : LazyTab(makeEventTable(), false), m_table(static_cast<RowTable *>(widget(0))) {}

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
                     {eventTimeText(event.firstAt), elapsed, event.reason, event.subject, event.message + repeats},
                     event.isWarning ? Tone::Waiting : Tone::Neutral});
    }
    const bool isAtEnd =
        m_table->verticalScrollBar()->value() == m_table->verticalScrollBar()->maximum() || currentIndex() != 0;
    m_table->setRows(rows);
    showContent();
    if (isAtEnd)
        m_table->scrollToBottom();
}

} // namespace gpuperch
