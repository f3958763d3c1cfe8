#include "yarn/jobs/application.h"

#include "yarn/api/replies.h"

#include <QDateTime>

namespace gpuperch::yarn {

Application Application::from(const Json &report, const QString &viewer)
{
    const auto text = [&report](const char *key) { return asText(memberOf(report, QLatin1StringView(key))); };
    const auto time = [&report](const char *key) { return numberIn(memberOf(report, QLatin1StringView(key))) / 1000; };
    Application application{.report = std::make_shared<const Json>(report),
                            .id = text("id"),
                            .name = text("name"),
                            .user = text("user"),
                            .queue = queueNameOf(text("queue")),
                            .type = text("applicationType"),
                            .state = text("state"),
                            .finalStatus = text("finalStatus"),
                            .diagnostics = text("diagnostics").left(4000).trimmed(),
                            .submittedAt = time("startedTime"),
                            .launchedAt = time("launchTime"),
                            .finishedAt = time("finishedTime"),
                            .containerCount = asInt(valueAt(report, "runningContainers")),
                            .isOwn = text("user") == viewer};
    for (const Json &partition : objectsIn(valueAt(report, "resourceInfo.resourceUsagesByPartition"))) {
        addTo(application.used, amountsIn(valueAt(partition, "used")));
        addTo(application.pending, amountsIn(valueAt(partition, "pending")));
    }
    for (const Json &timeout : objectsIn(valueAt(report, "timeouts.timeout"))) {
        if (const QDateTime end = QDateTime::fromString(textAt(timeout, "expiryTime"), Qt::ISODateWithMs);
            end.isValid())
            application.deadlineAt = end.toSecsSinceEpoch();
    }
    // SCHEME://NODE/node/containerlogs/CONTAINER/USER
    if (const QUrl logs(text("amContainerLogs")); logs.scheme().startsWith("http"_L1)) {
        application.master = {
            .id = logs.path().section(u'/', -2, -2),
            .name = u"app-master"_s,
            .node = logs.adjusted(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment),
            .isRunning = !application.hasEnded()};
    }
    return application;
}

bool Application::isNewerThan(const Application &other) const
{
    return std::tie(submittedAt, id) > std::tie(other.submittedAt, other.id);
}

Instance &Application::instance(const QString &containerId)
{
    const auto found = std::ranges::find(instances, containerId, &Instance::id);
    return found == instances.end() ? instances.emplace_back(Instance{containerId}) : *found;
}

QList<Application> applicationsIn(const Json &list, const QString &viewer)
{
    QList<Application> applications;
    // Without objectsIn(), which would copy each report.
    const Json &reports = valueAt(list, "apps.app");
    if (reports.is_object())
        return {Application::from(reports, viewer)};
    for (const Json &report : asArray(reports))
        applications.append(Application::from(report, viewer));
    return applications;
}

} // namespace gpuperch::yarn
