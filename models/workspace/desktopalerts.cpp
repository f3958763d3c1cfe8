#include "models/workspace/desktopalerts.h"

#include "models/alerts/alertwatch.h"
#include "models/workspace/workspace.h"

namespace gpuperch {
namespace {

constexpr int alertsRecalled = 500;

QList<AlertRules> desktopRulesFor(const QString &user, const Preferences &preferences)
{
    using enum AlertEvent;
    // Reading a loss opens a shell in the job's pod, which the window does only for its user's own.
    const QList<AlertEvent> personal{JobStarted, JobSucceeded, LossNaN};
    const QList<AlertEvent> troubles{JobFailed, JobWaiting, GPUsIdle};
    QList<AlertRules> rules;
    if (!user.isEmpty())
        rules.append({personal, user});
    if (!user.isEmpty() || preferences.alertsOfOthers())
        rules.append({troubles, preferences.alertsOfOthers() ? QString() : user});
    if (preferences.alertsOfNodes())
        rules.append({{NodeUnhealthy}});
    return rules;
}

} // namespace

DesktopAlerts::DesktopAlerts(Workspace &workspace) : m_workspace(workspace), m_log(AlertLog::usualPath(), u"desktop"_s)
{
    const auto note = [this](const Alert &alert) {
        if (alert.event == AlertEvent::LossNaN)
            m_divergedJobs.insert(alert.jobId);
    };
    for (const AlertLog::Entry &entry : m_log.recent(alertsRecalled))
        note(entry.alert);
    connect(&m_log, &AlertLog::raised, this, note);
    connect(&workspace, &Workspace::changed, this, &DesktopAlerts::follow);
    connect(&workspace, &Workspace::shownChanged, this, &DesktopAlerts::follow);
    follow();
}

DesktopAlerts::~DesktopAlerts() = default;

QString DesktopAlerts::remarkOn(const QString &jobId, JobState state) const
{
    return state == JobState::Succeeded && m_divergedJobs.contains(jobId) ? Tr::tr("Its loss was NaN while it ran.")
                                                                          : QString();
}

void DesktopAlerts::follow()
{
    std::vector<std::unique_ptr<AlertWatch>> former = std::exchange(m_watches, {});
    const auto keepWatching = [&](const AlertScope &scope) {
        const auto same = std::ranges::find_if(former, [&scope](const std::unique_ptr<AlertWatch> &watch) {
            return watch && watch->scope().cluster == scope.cluster && &watch->scope().jobs == &scope.jobs
                   && watch->scope().nameSpace == scope.nameSpace && watch->scope().rules == scope.rules;
        });
        m_watches.push_back(same == former.end() ? std::make_unique<AlertWatch>(scope) : std::move(*same));
    };
    for (const ShownCluster *shown : m_workspace.shown()) {
        if (!shown->cluster())
            continue;
        for (const AlertRules &rules : desktopRulesFor(shown->user(), m_workspace.preferences()))
            keepWatching({shown->cluster(), shown->nameSpace(), shown->jobs(), m_log, rules});
    }
}

} // namespace gpuperch
