#include "widgets/history/notifier.h"

#include "base/duration.h"
#include "base/text.h"

#include <QApplication>
#include <QWidget>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

// The first news comes promptly; what follows on its heels is gathered for longer.
constexpr auto firstGathering = 1s;
constexpr auto laterGathering = 5s;
constexpr qsizetype maxNamesAnnounced = 4;

QString headlineOf(const QList<JobPtr> &jobs)
{
    const QString subject = jobs.size() == 1 ? oneLine(jobs.first()->name, 80) : Tr::tr("%1 jobs").arg(jobs.size());
    switch (jobs.first()->progress.state) {
    case JobState::Failed:
        return Tr::tr("%1 failed").arg(subject);
    case JobState::Succeeded:
        return Tr::tr("%1 succeeded").arg(subject);
    default:
        return Tr::tr("%1 started").arg(subject);
    }
}

QString storyOf(const QList<JobPtr> &jobs)
{
    if (jobs.size() > 1) {
        QStringList names;
        std::ranges::transform(jobs, std::back_inserter(names),
                               [](const JobPtr &job) { return oneLine(job->name, 80); });
        return firstLinesOf(names, maxNamesAnnounced);
    }
    const Job &job = *jobs.first();
    if (!job.progress.message.isEmpty())
        return oneLine(job.progress.message, 300);
    const QString place = oneLine(job.nameSpace.isEmpty() ? job.queue : job.nameSpace);
    if (job.finishedAt != 0)
        return Tr::tr("After %1, in %2.")
            .arg(durationText(std::chrono::seconds(job.finishedAt - job.createdAt)), place);
    return Tr::tr("In %1.").arg(place);
}

} // namespace

Notifier::Notifier(QWidget *window, std::unique_ptr<DesktopNotifications> desktop)
    : QObject(window), m_window(window), m_desktop(std::move(desktop))
{
    m_gathering.setSingleShot(true);
    connect(&m_gathering, &QTimer::timeout, this, &Notifier::showGathered);
    connect(m_desktop.get(), &DesktopNotifications::clicked, this, &Notifier::jobClicked);
}

void Notifier::announce(const JobPtr &job)
{
    // That a job started is no news once it has ended.
    m_gathered.removeIf([&job](const JobPtr &earlier) { return earlier->id == job->id; });
    m_gathered.append(job);
    if (!m_gathering.isActive())
        m_gathering.start(firstGathering);
}

void Notifier::showGathered()
{
    const QList<JobPtr> gathered = std::exchange(m_gathered, {});
    if (gathered.isEmpty())
        return;
    // Failures last, and so on top.
    for (const JobState state : {JobState::Running, JobState::Succeeded, JobState::Failed}) {
        QList<JobPtr> jobs = gathered;
        jobs.removeIf([state](const JobPtr &job) { return job->progress.state != state; });
        if (!jobs.isEmpty())
            m_desktop->show(headlineOf(jobs), storyOf(jobs), jobs.first()->id);
    }
    QApplication::alert(m_window);
    m_gathering.start(laterGathering);
}

} // namespace gpuperch
