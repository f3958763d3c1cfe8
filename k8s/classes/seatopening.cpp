#include "k8s/classes/seatopening.h"

#include "base/steps.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/apierror.h"
#include "k8s/classes/classrecord.h"
#include "k8s/classes/polling.h"
#include "k8s/classes/seatmanifests.h"
#include "k8s/classes/studentkubeconfig.h"
#include "k8s/objects/devicerecords.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/records.h"
#include "k8s/objects/sitedefaults.h"
#include "models/rules/classes/classnames.h"

#include <QDateTime>
#include <QHostAddress>

namespace gpuperch::k8s {

namespace {

QString pathOfSeatObject(const Resource &kind, const Json &object)
{
    return kind.path(textAt(object, "metadata.namespace"), nameIn(object));
}

/// Creates `object`, or reports the one that has its name already.
void createOrGet(ApiClient &client, const Resource &kind, const Json &object, QObject *owner,
                 const Callback<Reply> &done)
{
    client.post(kind.path(textAt(object, "metadata.namespace")), object, owner,
                [=, &client](const Result<Reply> &made) {
                    // A full quota is reported before a taken name.
                    if (made || (made.error().kind != Error::Taken && made.error().kind != Error::Forbidden))
                        done(made);
                    else
                        client.get(pathOfSeatObject(kind, object), owner,
                                   [=](const Result<Reply> &old) { done(old ? old : made); });
                });
}

void createOrUpdate(ApiClient &client, const Resource &kind, const Json &object, QObject *owner,
                    const Callback<void> &done)
{
    client.post(kind.path(textAt(object, "metadata.namespace")), object, owner,
                [=, &client](const Result<Reply> &made) {
                    if (!made && made.error().kind == Error::Taken)
                        client.mergePatch(pathOfSeatObject(kind, object), object, owner, outcomeTo(done));
                    else
                        outcomeTo(done)(made);
                });
}

/// Creates a class's namespace or brings it up to date. Fails with Error::Taken if the name is somebody else's.
void provideNamespace(ApiClient &client, const Json &manifest, QObject *owner, const Callback<void> &done)
{
    const auto holderOf = [](const QByteArray &nameSpace) {
        const auto record = decodeOne<ClassRecord>(nameSpace);
        return std::pair(record.settings.name, record.seat.value_or(Seat()).student.key());
    };
    createOrGet(client, resource::namespaces, manifest, owner, [=, &client](const Result<Reply> &reply) {
        const QString name = nameIn(manifest);
        if (!reply)
            done(failure(reply.error()));
        else if (holderOf(reply->body) != holderOf(jsonBytes(manifest)))
            done(failure({Error::Taken, Tr::tr("The namespace %1 exists already, and belongs to somebody else. Choose "
                                               "another name for the class.")
                                            .arg(name)}));
        else if (hasMember(valueAt(reply->json(), "metadata"), "deletionTimestamp"))
            done(failure(
                {Error::Refused, Tr::tr("The namespace %1 is still being deleted. Try again in a minute.").arg(name)}));
        else
            client.mergePatch(resource::namespaces.path({}, name), manifest, owner, outcomeTo(done));
    });
}

void provideFirstFreeNamespace(ApiClient &client, const QString &className, Seat seat, const QStringList &names,
                               QObject *owner, const Callback<QString> &done)
{
    seat.nameSpace = names.first();
    provideNamespace(client, seatNamespaceManifest(className, seat), owner, [=, &client](const Result<void> &provided) {
        if (!provided && provided.error().kind == Error::Taken && names.size() > 1)
            provideFirstFreeNamespace(client, className, seat, names.sliced(1), owner, done);
        else
            done(provided.map([&seat] { return seat.nameSpace; }));
    });
}

void provideClassPolicy(ApiClient &client, const QString &className, const QByteArray &priorityClasses, QObject *owner,
                        const Callback<void> &done)
{
    client.get(
        resource::namespaces.path({}, homeNamespaceOf(className)), owner, [=, &client](const Result<Reply> &home) {
            if (!home) {
                done(failure(home.error()));
                return;
            }
            const auto bind = [=, &client,
                               binding = classPolicyBinding(className, home->json())](const Result<void> &made) {
                // Kubernetes has had such policies since 1.30.
                made ? createOrUpdate(client, seatResource::policyBindings, binding, owner, done)
                     : done(ignoringNotFound(made));
            };
            createOrUpdate(client, seatResource::policies, classPolicy(home->json(), priorityClasses), owner, bind);
        });
}

Result<void> checkStorageClass(const Reply &list, const QString &wanted)
{
    QStringList names;
    for (const Json &each : objectsAt(list.json(), "items")) {
        if (wanted.isEmpty() ? annotationOf(each, "storageclass.kubernetes.io/is-default-class"_L1) == u"true"
                             : nameIn(each) == wanted)
            return {};
        names.append(nameIn(each));
    }
    if (names.isEmpty())
        return failure({Error::Refused, Tr::tr("The cluster has no storage class from which to make the students' "
                                               "volumes. Ask an admin to add one.")});
    return badInput((wanted.isEmpty() ? Tr::tr("The cluster has no default storage class.")
                                      : Tr::tr("The cluster has no storage class %1.").arg(wanted))
                    + u' ' + Tr::tr("Name one of these for the students' volumes: %1.").arg(names.join(u", ")));
}

// A quota limits nothing until its controller has copied the limits into its status.
void awaitQuota(ApiClient &client, const QString &nameSpace, QObject *owner, const Callback<void> &done)
{
    const auto look = [=, &client](const Callback<QString> &report) {
        client.get(seatResource::quotas.path(nameSpace, seatObjectName), owner, [=](const Result<Reply> &reply) {
            report(reply.map([&nameSpace](const Reply &found) {
                const Json quota = found.json();
                return valueAt(quota, "status.hard") == valueAt(quota, "spec.hard")
                           ? QString()
                           : Tr::tr("The cluster has not put the quota of %1 into force. Ask an admin to check its "
                                    "controller manager.")
                                 .arg(nameSpace);
            }));
        });
    };
    pollUntilSettled(look, std::chrono::minutes(1), owner, done);
}

/// Uses a token as its student will. A gateway in front of the cluster, such as Rancher's, may accept only its own.
void tryToken(ApiClient &client, const Endpoint &teacher, const QString &token, QObject *owner,
              const Callback<void> &done)
{
    net::Request request{.url = QUrl(teacher.server.toString() + "/api"_L1),
                         .headers = {"Authorization: Bearer " + token.toUtf8()},
                         .route = teacher.route};
    request.route.certificatePem.clear();
    request.route.keyPem.clear();
    net::send(client.network(), request, owner, [server = teacher.server, done](const net::Response &response) {
        if (response.status == 200)
            done({});
        else if (response.status != 401)
            done(failure(errorFrom(response, server)));
        else
            done(failure(
                {Error::Refused, Tr::tr("%1 does not accept the cluster's own tokens, so the students' kubeconfigs "
                                        "would not work. Use a context that reaches the API server directly.")
                                     .arg(server.toString())}));
    });
}

bool isLoopback(const QUrl &server)
{
    return server.host() == u"localhost" || QHostAddress(server.host()).isLoopback();
}

/// Runs the steps, deletes them, and reports what `result` then returns.
template <typename T, typename Make>
void runForResult(Steps *steps, const Callback<T> &done, const Make &result)
{
    steps->run([=](const Result<void> &outcome) {
        steps->deleteLater();
        done(outcome.map(result));
    });
}

} // namespace

void prepareClass(ApiClient &client, const ClassSettings &settings, QObject *owner, const Callback<GpuKinds> &done)
{
    struct Findings
    {
        QByteArray nodes;
        QByteArray deviceClasses;
        QByteArray priorityClasses;
        QString siteResource;
    };
    const auto found = std::make_shared<Findings>();
    auto *steps = new Steps(owner);
    const auto fetchInto = [steps, &client](const QString &path, QByteArray *body, const Callback<void> &next) {
        client.get(path, steps,
                   [=](const Result<Reply> &list) { next(list.map([body](const Reply &all) { *body = all.body; })); });
    };
    steps->add([=, &client](const Callback<void> &next) {
        client.get(resource::storageClasses.path(), steps, [=](const Result<Reply> &list) {
            next(list.and_then([&](const Reply &all) { return checkStorageClass(all, settings.storageClass); }));
        });
    });
    steps->add(std::bind_front(fetchInto, resource::nodes.path(), &found->nodes));
    steps->add(std::bind_front(fetchInto, seatResource::priorityClasses.path(), &found->priorityClasses));
    steps->add([=, &client](const Callback<void> &next) {
        fetchPreferredVersion(client, deviceGroup, steps, [=](const Result<QByteArray> &version) {
            if (version && !version->isEmpty())
                fetchInto(Resource{"DeviceClass", version->constData(), "deviceclasses"}.path(), &found->deviceClasses,
                          next);
            else
                next(version.map([](const QByteArray &) {}));
        });
    });
    steps->add([=, &client](const Callback<void> &next) {
        fetchSiteDefaults(client, {}, steps, [=](const Result<SiteDefaults> &site) {
            next(site.map([found](const SiteDefaults &values) { found->siteResource = values.gpuResource; }));
        });
    });
    steps->add([=, &client](const Callback<void> &next) {
        provideNamespace(client, homeNamespaceManifest(settings), steps, next);
    });
    steps->add([=, &client](const Callback<void> &next) {
        provideClassPolicy(client, settings.name, found->priorityClasses, steps, next);
    });
    runForResult(steps, done, [found] { return gpuKindsIn(found->nodes, found->deviceClasses, found->siteResource); });
}

void furnishSeat(ApiClient &client, const ClassSettings &settings, const GpuKinds &kinds, const Seat &seat,
                 QObject *owner, const Callback<QString> &done)
{
    const QStringList names =
        seat.nameSpace.isEmpty() ? namespacesFor(settings.name, seat.student) : QStringList{seat.nameSpace};
    provideFirstFreeNamespace(client, settings.name, seat, names, owner, [=, &client](const Result<QString> &made) {
        if (!made) {
            done(made);
            return;
        }
        const QString &nameSpace = *made;
        auto *steps = new Steps(owner);
        const auto provide = [&](const Resource &kind, const Json &object) {
            steps->add([=, &client](const Callback<void> &next) { createOrUpdate(client, kind, object, steps, next); });
        };
        // The claim comes before the quota, which would refuse it until it has been counted, and the rights come last.
        steps->add([=, &client](const Callback<void> &next) {
            createOrGet(client, resource::claims, seatClaim(settings, nameSpace), steps, outcomeTo(next));
        });
        provide(seatResource::quotas, seatQuota(settings, kinds, nameSpace));
        provide(seatResource::networkPolicies, seatNetworkPolicy(nameSpace));
        provide(resource::configMaps, seatSiteDefaults(kinds, nameSpace));
        provide(seatResource::roles, seatRole(nameSpace));
        steps->add([=, &client](const Callback<void> &next) { awaitQuota(client, nameSpace, steps, next); });
        provide(seatResource::roleBindings, seatRoleBinding(settings.name, {seat.student, nameSpace}));
        runForResult(steps, done, [nameSpace] { return nameSpace; });
    });
}

void issueLogin(ApiClient &client, const Endpoint &teacher, const ClassSettings &settings, const Seat &seat,
                QObject *owner, const Callback<StudentLogin> &done)
{
    constexpr Resource tokenRequests{"TokenRequest", "authentication.k8s.io/v1", "token"};
    const Json account = seatAccount(settings.name, seat);
    const auto opened = std::make_shared<Seat>(Seat{seat.student, seat.nameSpace, Seat::Open});
    const auto token = std::make_shared<QString>();
    auto *steps = new Steps(owner);
    steps->add([=, &client](const Callback<void> &next) {
        createOrGet(client, seatResource::accounts, account, steps, [=](const Result<Reply> &reply) {
            next(reply.map([opened](const Reply &made) { opened->account = textAt(made.json(), "metadata.uid"); }));
        });
    });
    steps->add([=, &client](const Callback<void> &next) {
        const Json request = tokenRequests.object({{"spec", Json{{"expirationSeconds", settings.validity.count()}}}});
        client.post(
            pathOfSeatObject(seatResource::accounts, account) + "/token"_L1, request, steps,
            [=](const Result<Reply> &reply) {
                next(reply.map([=](const Reply &issued) {
                    const Json status = valueAt(issued.json(), "status");
                    *token = textAt(status, "token");
                    opened->expiresAt =
                        QDateTime::fromString(textAt(status, "expirationTimestamp"), Qt::ISODate).toSecsSinceEpoch();
                }));
            });
    });
    steps->add([=, &client](const Callback<void> &next) { tryToken(client, teacher, *token, steps, next); });
    steps->add([=, &client](const Callback<void> &next) {
        client.mergePatch(resource::namespaces.path({}, seat.nameSpace), seatStatePatch(*opened), steps,
                          outcomeTo(next));
    });
    runForResult(steps, done, [=] {
        return StudentLogin{settings.name, opened->account, opened->expiresAt,
                            studentKubeconfig(teacher, settings.name, *opened, *token), isLoopback(teacher.server)};
    });
}

} // namespace gpuperch::k8s
