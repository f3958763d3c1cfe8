#include "widgets/alerts/notifier.h"

#include <QApplication>
#include <QWidget>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

// The first news comes promptly; what follows on its heels is gathered for longer.
constexpr auto firstGathering = 1s;
constexpr auto laterGathering = 5s;
constexpr qsizetype maxNamesAnnounced = 4;

void notifyOf(const QList<Alert> &alerts, DesktopNotifications &desktop)
{
    const Alert &first = alerts.first();
    if (alerts.size() > 1) {
        QStringList names;
        std::ranges::transform(alerts, std::back_inserter(names),
                               [](const Alert &alert) { return oneLine(alert.name, 80); });
        desktop.show(headlineOfSeveral(first.event, alerts.size()), firstLinesOf(names, maxNamesAnnounced), {});
        return;
    }
    const QString place = Tr::tr("In %1.").arg(oneLine(first.nameSpace.isEmpty() ? first.context : first.nameSpace));
    const JsonArray job = jsonArrayOf({first.nameSpace, first.name, first.jobId, first.context});
    desktop.show(headlineOf(first.event, oneLine(first.name, 80)),
                 first.message.isEmpty() ? place : oneLine(first.message, 300),
                 first.jobId.isEmpty() ? QString() : QString::fromUtf8(jsonBytes(job)));
}

} // namespace

Notifier::Notifier(QWidget *window, std::unique_ptr<DesktopNotifications> desktop)
    : QObject(window), m_window(window), m_desktop(std::move(desktop))
{
    m_gathering.setSingleShot(true);
    connect(&m_gathering, &QTimer::timeout, this, &Notifier::showGathered);
    connect(m_desktop.get(), &DesktopNotifications::clicked, this, [this](const QString &token) {
        const QStringList job = asTexts(parseJson(token.toUtf8()));
        emit clicked(job.size() == 4 ? std::optional(JobRef{job[0], job[1], job[2], {}, job[3]}) : std::nullopt);
    });
}

void Notifier::announce(const Alert &alert)
{
    // That a job started is no news once something else has happened to it.
    m_gathered.removeIf([&alert](const Alert &earlier) {
        return earlier.event == AlertEvent::JobStarted && earlier.jobId == alert.jobId;
    });
    m_gathered.append(alert);
    if (!m_gathering.isActive())
        m_gathering.start(firstGathering);
}

void Notifier::showGathered()
{
    const QList<Alert> gathered = std::exchange(m_gathered, {});
    if (gathered.isEmpty())
        return;
    // Good news first, so that the bad ends up on top.
    for (const AlertEvent event : allAlertEvents()) {
        QList<Alert> alerts = gathered;
        alerts.removeIf([event](const Alert &alert) { return alert.event != event; });
        if (!alerts.isEmpty())
            notifyOf(alerts, *m_desktop);
    }
    QApplication::alert(m_window);
    m_gathering.start(laterGathering);
}

} // namespace gpuperch
