#include "k8s/jobs/timeline.h"

#include "base/text.h"
#include "k8s/rows/jobwatch.h"

#include <QSet>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

struct TimelineRecord
{
    QString uid;
    QString version; ///< Orders the events of one second.
    QString subjectUid;
    QString subjectKind;
    JobEvent event;

    static TimelineRecord decode(const JsonView &event)
    {
        const JsonView subject = event["involvedObject"];
        const qint64 firstAt = event["metadata"]["creationTimestamp"].time();
        return {
            event["metadata"]["uid"].string(),
            event["metadata"]["name"].string().section(u'.', -1),
            subject["uid"].string(),
            subject["kind"].string(),
            {.firstAt = firstAt,
             .lastAt = std::max({firstAt, event["lastTimestamp"].time(), event["series"]["lastObservedTime"].time()}),
             .count =
                 static_cast<int>(std::max({qint64{1}, event["count"].integer(), event["series"]["count"].integer()})),
             .isWarning = event["type"].utf8() == "Warning",
             .subject = subject["name"].string(),
             .reason = event["reason"].string(),
             .message = event["message"].string()}};
    }
    bool operator==(const TimelineRecord &) const = default;
};

// A submission holds its job back for a moment, which Kubernetes reports like any other suspension.
QList<JobEvent> withoutInitialHold(const Job &job, QList<JobEvent> events)
{
    constexpr qint64 holdSeconds = 30;
    const auto firstOf = [&events](QStringView reason) {
        return std::ranges::find_if(events, [reason](const JobEvent &event) { return event.reason == reason; });
    };
    const bool wasHeld = firstOf(u"Suspended") < firstOf(u"SuccessfulCreate") && firstOf(u"Resumed") != events.end()
                         && firstOf(u"Resumed")->firstAt <= job.createdAt + holdSeconds;
    if (!wasHeld)
        return events;
    for (const QStringView reason : {QStringView(u"Suspended"), QStringView(u"Resumed")}) {
        JobEvent later = *firstOf(reason);
        events.removeOne(later);
        later.firstAt = later.lastAt;
        if (--later.count > 0)
            events.append(later);
    }
    return events;
}

// Events expire after an hour; these two lines do not.
QList<JobEvent> between(const Job &job, QList<JobEvent> events)
{
    events.prepend({job.createdAt, job.createdAt, 1, false, job.name, u"Submitted"_s,
                    job.owner.isEmpty() ? Tr::tr("Submitted.") : Tr::tr("Submitted by %1.").arg(job.owner)});
    if (job.finishedAt > 0)
        events.append({job.finishedAt, job.finishedAt, 1, job.progress.state == JobState::Failed, job.name,
                       nameOf(job.progress.state), job.progress.message});
    std::ranges::stable_sort(events, {}, &JobEvent::firstAt);
    return events;
}

class Timeline : public QObject
{
public:
    Timeline(Cache &cache, const JobRef &job, QObject *owner, std::function<void(const Listing<JobEvent> &)> show)
        : QObject(owner),
          m_show(std::move(show)),
          m_watches(cache, 50ms, [this] { report(); }),
          m_watch(m_watches, job),
          m_events(m_watches.add<TimelineRecord>(resource::events.path(job.nameSpace)))
    {
    }

private:
    void report()
    {
        if (const std::optional<Destination> absent = m_watch.destinationIfMissing()) {
            m_show({{}, {absent->status.error ? FeedStatus::Unavailable : FeedStatus::Loading, absent->status.error}});
            return;
        }
        const JobSnapshot now = m_watch.snapshot();
        std::vector<const TimelineRecord *> records = m_events->records();
        std::ranges::sort(records, {}, &TimelineRecord::version);
        learnSubjects(now.job, records);
        QList<JobEvent> events;
        for (const TimelineRecord *record : std::as_const(records)) {
            const bool isOurs = record->subjectUid == now.job.uid
                                || m_subjects.contains(record->subjectKind + u'/' + record->event.subject);
            if (isOurs && record->event.lastAt >= now.job.row.createdAt)
                events.append(record->event);
        }
        m_show({between(jobRow(now.job, &now.jobPods, {lookupIn({})}), withoutInitialHold(now.job.row, events)),
                m_events->status()});
    }

    // Pods that are gone are known only from the events of their creation.
    void learnSubjects(const JobRecord &job, const std::vector<const TimelineRecord *> &records)
    {
        for (const PodRecord *pod : m_watch.allPods()) {
            m_subjects.insert("Pod/"_L1 + pod->name);
            for (const QString &claim : pod->claims)
                m_subjects.insert("PersistentVolumeClaim/"_L1 + claim);
        }
        for (const TimelineRecord *record : records) {
            if (record->subjectUid == job.uid && record->event.message.startsWith("Created pod: "_L1))
                m_subjects.insert("Pod/"_L1 + record->event.message.section(u' ', -1));
        }
    }

    const std::function<void(const Listing<JobEvent> &)> m_show;
    WatchGroup m_watches;
    JobWatch m_watch;
    const Store<TimelineRecord> *m_events;
    QSet<QString> m_subjects;
};

} // namespace

void watchTimeline(Cache &cache, const JobRef &job, QObject *owner, std::function<void(const Listing<JobEvent> &)> show)
{
    new Timeline(cache, job, owner, std::move(show));
}

} // namespace gpuperch::k8s
