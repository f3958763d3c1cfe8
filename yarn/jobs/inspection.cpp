#include "yarn/jobs/inspection.h"

#include "base/json.h"
#include "yarn/api/replies.h"
#include "yarn/api/restclient.h"
#include "yarn/jobs/nodelogs.h"

#include <QRegularExpression>
#include <QTimer>

namespace gpuperch::yarn {

namespace {

using Inspected = std::function<void(const Application &)>;

constexpr qint64 masterLogBytes = 4 * 1024 * 1024;

// Every node is taken to serve on the same port.
QUrl nodeBeside(const Instance &master, const QString &host)
{
    QUrl node = master.node;
    node.setHost(host);
    return node;
}

void takeService(const Result<Json> &reply, Application &application)
{
    if (!reply) {
        // Any other 404 means that the Services API is off.
        application.isDestroyed =
            reply.error().kind == Error::NotFound && reply.error().detail.contains(application.name);
        return;
    }
    application.isDestroyed = asText(valueAt(*reply, "id"), application.id) != application.id;
    const QList<Json> components = objectsIn(valueAt(*reply, "components"));
    if (application.isDestroyed || components.isEmpty())
        return;
    application.service = *reply;
    for (const Json &component : components) {
        for (const Json &container : objectsIn(valueAt(component, "containers"))) {
            Instance &instance = application.instance(textAt(container, "id"));
            instance.name = textAt(container, "component_instance_name");
            instance.node = nodeBeside(application.master, textAt(container, "bare_host"));
            instance.ip = textAt(container, "ip").section(u',', 0, 0);
            instance.isRunning =
                !QStringList{u"SUCCEEDED"_s, u"FAILED"_s, u"STOPPED"_s}.contains(textAt(container, "state"));
        }
    }
}

void takeContainers(const Json &reply, Application &application)
{
    for (const Json &container : objectsIn(valueAt(reply, "container"))) {
        const QString id = textAt(container, "containerId");
        if (id == application.master.id)
            continue;
        Instance &instance = application.instance(id);
        if (const QUrl node(textAt(container, "nodeHttpAddress")); node.scheme().startsWith("http"_L1))
            instance.node = node;
        instance.startedAt = numberIn(valueAt(container, "startedTime")) / 1000;
        instance.isRunning = true;
        for (const Json &entry : objectsIn(valueAt(container, "allocatedResources.entry")))
            addResource(instance.resources, textAt(entry, "key"), numberIn(valueAt(entry, "value")));
    }
}

void addService(RestClient &client, Application application, QObject *owner, const Inspected &done)
{
    if (!application.isOwnService() || !(application.isRunning() || application.hasEnded())) {
        done(application);
        return;
    }
    client.get(servicePath(application.name), owner, [=](const Result<Json> &reply) mutable {
        takeService(reply, application);
        done(application);
    });
}

void addContainers(RestClient &client, Application application, QObject *owner, const Inspected &done)
{
    if (!application.isRunning() || application.containerCount < 2) {
        done(application);
        return;
    }
    // A container's id ends in the attempt's number and its own.
    const QString attempt = u"appattempt_%1_%2"_s.arg(application.id.section(u'_', 1))
                                .arg(application.master.id.section(u'_', -2, -2).toInt(), 6, 10, QChar(u'0'));
    const QString path = applicationPath(application.id) + "/appattempts/"_L1
                         + QString::fromLatin1(QUrl::toPercentEncoding(attempt)) + "/containers"_L1;
    client.get(path, owner, [=](const Result<Json> &reply) mutable {
        takeContainers(reply.value_or(Json::object()), application);
        done(application);
    });
}

void addPastContainers(RestClient &client, const Application &application, QObject *owner, const Inspected &done)
{
    listLogs(client, application.master, owner, [=, &client](const Result<QMap<QString, qint64>> &sizes) {
        // Which of them it logs to depends on the site's log4j settings.
        const QStringList files{u"serviceam.log"_s, u"serviceam-out.txt"_s, u"serviceam-err.txt"_s};
        const auto file =
            std::ranges::find_if(files, [&sizes](const QString &name) { return sizes && sizes->value(name) > 0; });
        if (file == files.end()) {
            done(application);
            return;
        }
        fetchLogTail(client, application.master, *file, masterLogBytes, owner,
                     [done, known = application](const Result<LogTail> &tail) mutable {
                         readMasterLog(QString::fromUtf8(tail.value_or(LogTail()).text), known);
                         done(known);
                     });
    });
}

Result<Application> chooseAmong(QList<Application> applications, const QString &name)
{
    // Before Hadoop 3.3, the manager ignores the name that it is asked for.
    applications.removeIf([&name](const Application &each) { return each.name != name; });
    if (applications.isEmpty())
        return failure({Error::NotFound, Tr::tr("There is no job %1. “gpuperch list” shows them.").arg(name)});
    const Application &best =
        *std::ranges::max_element(applications, [](const Application &left, const Application &right) {
            return left.isOwn == right.isOwn ? right.isNewerThan(left) : right.isOwn;
        });
    if (!best.isOwn)
        return failure({Error::NotFound,
                        Tr::tr("You have no job %1. For that of %2, give its id: %3").arg(name, best.user, best.id)});
    return best;
}

void findReport(RestClient &client, const JobRef &job, const QString &user, QObject *owner,
                const Callback<Application> &done)
{
    static const QRegularExpression applicationId(uR"(\Aapplication_\d+_\d+\z)"_s);
    const QString id = job.id.isEmpty() && job.name.contains(applicationId) ? job.name : job.id;
    if (id.isEmpty()) {
        const QString path = "/ws/v1/cluster/apps?deSelects=resourceRequests&name="_L1
                             + QString::fromLatin1(QUrl::toPercentEncoding(job.name));
        client.get(path, owner, [=](const Result<Json> &list) {
            done(list ? chooseAmong(applicationsIn(*list, user), job.name) : failure(list.error()));
        });
        return;
    }
    client.get(applicationPath(id) + "?deSelects=resourceRequests"_L1, owner, [=](const Result<Json> &reply) {
        if (!reply && reply.error().kind == Error::NotFound)
            done(chooseAmong({}, job.name));
        else
            done(reply.map([&user](const Json &found) { return Application::from(objectAt(found, "app"), user); }));
    });
}

} // namespace

void inspect(RestClient &client, const Application &application, Depth depth, QObject *owner, const Inspected &done)
{
    const auto finish = [=, &client](const Application &running) {
        if (depth == Depth::Past && running.isService() && !running.master.id.isEmpty())
            addPastContainers(client, running, owner, done);
        else
            done(running);
    };
    if (depth == Depth::Report)
        done(application);
    else
        addService(client, application, owner,
                   [=, &client](const Application &known) { addContainers(client, known, owner, finish); });
}

void findApplication(RestClient &client, const JobRef &job, Depth depth, QObject *owner,
                     const Callback<Application> &done)
{
    const auto conclude = [=](const Application &found) {
        const bool isByName = job.id.isEmpty() && job.name != found.id;
        done(isByName && found.isDestroyed ? chooseAmong({}, job.name) : found);
    };
    client.fetchUser(owner, [=, &client](const Result<QString> &user) {
        if (!user) {
            done(failure(user.error()));
            return;
        }
        findReport(client, job, *user, owner, [=, &client](const Result<Application> &found) {
            found ? inspect(client, *found, depth, owner, conclude) : done(found);
        });
    });
}

void readMasterLog(const QString &log, Application &application)
{
    static const QRegularExpression assignment(
        uR"(Assigned (container_\w+) to component instance (\S+) and launch on host ([^\s:]+))"_s);
    static const QRegularExpression ending(
        uR"(\[COMPINSTANCE (\S+) : (container_\w+)\] (succeeded|failed) without retry)"_s);
    static const QRegularExpression exitCode(uR"(Container id: (container_\w+)\s+Exit code: (\d+))"_s);
    for (const QRegularExpressionMatch &match : assignment.globalMatch(log)) {
        Instance &instance = application.instance(match.captured(1));
        instance.name = match.captured(2);
        if (instance.node.isEmpty())
            instance.node = nodeBeside(application.master, match.captured(3));
    }
    const auto end = [&application](const QString &container, int code) {
        if (const auto found = std::ranges::find(application.instances, container, &Instance::id);
            found != application.instances.end()) {
            found->exitCode = code;
            found->isRunning = false;
        }
    };
    for (const QRegularExpressionMatch &match : ending.globalMatch(log))
        end(match.captured(2), match.captured(3) == u"failed" ? -1 : 0);
    for (const QRegularExpressionMatch &match : exitCode.globalMatch(log))
        end(match.captured(1), match.captured(2).toInt());
}

} // namespace gpuperch::yarn
