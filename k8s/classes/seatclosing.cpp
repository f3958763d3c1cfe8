#include "k8s/classes/seatclosing.h"

#include "base/clock.h"
#include "base/concurrently.h"
#include "k8s/api/apiclient.h"
#include "k8s/classes/classrecord.h"
#include "k8s/classes/polling.h"
#include "k8s/classes/seatmanifests.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/records.h"

namespace gpuperch::k8s {

namespace {

constexpr int closingsAtOnce = 8;
constexpr std::chrono::minutes closingPatience(10);
// An API server remembers for ten seconds that a token was good, and nothing tells it sooner.
constexpr std::chrono::seconds tokenCacheLife(11);

// These are no rows of the job list, but would bring back the pods that are deleted.
constexpr std::array podMakers{Resource{"CronJob", "batch/v1", "cronjobs"},
                               Resource{"DaemonSet", "apps/v1", "daemonsets"},
                               Resource{"ReplicaSet", "apps/v1", "replicasets"},
                               Resource{"ReplicationController", "v1", "replicationcontrollers"}};

Callback<Reply> unlessGone(const Callback<void> &done)
{
    return [done](const Result<Reply> &reply) { done(ignoringNotFound(reply)); };
}

void storeSeatState(ApiClient &client, Seat seat, Seat::State state, QObject *owner, const Callback<void> &done)
{
    seat.state = state;
    client.mergePatch(resource::namespaces.path({}, seat.nameSpace), seatStatePatch(seat), owner, unlessGone(done));
}

/// Keeps the claims from being deleted with the jobs that own them.
void releaseClaims(ApiClient &client, const QString &nameSpace, QObject *owner, const Callback<void> &done)
{
    const auto release = [=, &client](const Json &claim, const Callback<void> &next) {
        Json patch = Json::object();
        setInPatch(patch, "metadata.ownerReferences", nullptr);
        client.mergePatch(resource::claims.path(nameSpace, nameIn(claim)), patch, owner, unlessGone(next));
    };
    client.get(resource::claims.path(nameSpace), owner, [=](const Result<Reply> &list) {
        QList<Json> owned = objectsAt(objectIn(list), "items");
        owned.removeIf([](const Json &claim) { return arrayAt(claim, "metadata.ownerReferences").empty(); });
        list ? forEachInTurn(owned, owner, release, done) : done(failure(list.error()));
    });
}

void removePaths(ApiClient &client, const QStringList &paths, QObject *owner, const Callback<void> &done)
{
    const auto remove = [=, &client](const QString &path, const Callback<void> &next) {
        client.remove(path, {}, owner, unlessGone(next));
    };
    forEachConcurrently(paths, closingsAtOnce, owner, remove, done);
}

/// Deletes what has not ended in a namespace, and reports the paths of what it found.
void sweepNamespace(ApiClient &client, const QList<ServedKind> &kinds, const QString &nameSpace, QObject *owner,
                    const Callback<QStringList> &done)
{
    QStringList collections;
    for (const ServedKind &served : kinds)
        collections.append(served.resource().path(nameSpace));
    for (const Resource &maker : podMakers)
        collections.append(maker.path(nameSpace));
    client.getAll(collections, owner, [=, &client](const QList<Result<Reply>> &lists) {
        QStringList found;
        for (qsizetype index = 0; index < lists.size(); ++index) {
            if (const Result<void> listed = ignoringNotFound(lists[index]); !listed) {
                done(failure(listed.error()));
                return;
            }
            for (const JobRecord &record : decodeList<JobRecord>(lists[index].value_or(Reply()).body)) {
                if (index >= kinds.size() || !hasEnded(record.row.progress.state))
                    found.append(collections[index] + u'/' + record.row.name);
            }
        }
        const Callback<void> report = [=](const Result<void> &removed) { done(removed.map([&] { return found; })); };
        found.isEmpty() ? report({}) : removePaths(client, found, owner, report);
    });
}

void vacateWithKinds(ApiClient &client, const QList<ServedKind> &kinds, const QList<Seat> &seats, QObject *owner,
                     const Callback<void> &done)
{
    const auto occupied = std::make_shared<QList<Seat>>(seats);
    const auto vacate = [=, &client](const Seat &seat, const Callback<void> &next) {
        sweepNamespace(client, kinds, seat.nameSpace, owner, [=, &client](const Result<QStringList> &found) {
            if (found && found->isEmpty()) {
                storeSeatState(client, seat, Seat::Ended, owner, next);
                return;
            }
            occupied->append(seat);
            next(found.map([](const QStringList &) {}));
        });
    };
    const auto round = [=](const Callback<QString> &report) {
        forEachConcurrently(
            std::exchange(*occupied, {}), closingsAtOnce / 2, owner, vacate, [=](const Result<void> &swept) {
                report(swept.map([&occupied] {
                    return occupied->isEmpty()
                               ? QString()
                               : Tr::tr("Something still runs in %1. Look at its jobs, and at their nodes.")
                                     .arg(occupied->first().nameSpace);
                }));
            });
    };
    pollUntilSettled(round, closingPatience, owner, done);
}

} // namespace

void withdrawSeats(ApiClient &client, const QString &className, const QList<Seat> &seats, QObject *owner,
                   const Callback<void> &done)
{
    const auto withdraw = [=, &client](const Seat &seat, const Callback<void> &next) {
        // A student can have got a lasting token of their namespace's default account, which the cluster makes anew.
        const QStringList paths{seatResource::roleBindings.path(seat.nameSpace, seatObjectName),
                                seatResource::accounts.path(homeNamespaceOf(className), accountNameOf(className, seat)),
                                seatResource::accounts.path(seat.nameSpace, u"default"_s)};
        storeSeatState(client, seat, Seat::Unfinished, owner, [=, &client](const Result<void> &stored) {
            stored ? removePaths(client, paths, owner, next) : next(stored);
        });
    };
    const auto release = [=, &client](const Seat &seat, const Callback<void> &next) {
        releaseClaims(client, seat.nameSpace, owner, next);
    };
    const QList<Steps::Step> stages{
        [=](const Callback<void> &next) { forEachConcurrently(seats, closingsAtOnce / 2, owner, withdraw, next); },
        [=](const Callback<void> &next) { Clock::system().callAfter(tokenCacheLife, owner, [next] { next({}); }); },
        [=](const Callback<void> &next) { forEachConcurrently(seats, closingsAtOnce, owner, release, next); }};
    forEachInTurn(stages, owner, [](const Steps::Step &stage, const Callback<void> &next) { stage(next); }, done);
}

void vacateSeats(ApiClient &client, const QList<Seat> &seats, QObject *owner, const Callback<void> &done)
{
    discoverKinds(client, owner, [=, &client](const Result<QList<ServedKind>> &installed) {
        if (installed)
            vacateWithKinds(client, builtInKinds() + *installed, seats, owner, done);
        else
            done(failure(installed.error()));
    });
}

void removeSeats(ApiClient &client, const QString &className, const QList<Seat> &seats, QObject *owner,
                 const Callback<void> &done)
{
    QSet<QString> doomed;
    for (const Seat &seat : seats)
        doomed.insert(seat.nameSpace);
    const auto round = [=, &client](const Callback<QString> &report) {
        client.get(classNamespacesPath(className), owner, [=, &client](const Result<Reply> &list) {
            const QList<Json> all = objectsAt(objectIn(list), "items");
            const auto isHome = [&](const Json &each) { return nameIn(each) == homeNamespaceOf(className); };
            const bool takesHome = std::ranges::all_of(
                all, [&](const Json &each) { return isHome(each) || doomed.contains(nameIn(each)); });
            QString awaited;
            QStringList paths;
            for (const Json &each : all) {
                if (!takesHome && !doomed.contains(nameIn(each)))
                    continue;
                awaited =
                    Tr::tr("The namespace %1 is still being deleted. Ask an admin what holds it up.").arg(nameIn(each));
                if (!hasMember(valueAt(each, "metadata"), "deletionTimestamp"))
                    paths.append(resource::namespaces.path({}, nameIn(each)));
            }
            removePaths(client, paths, owner, [=](const Result<void> &removed) {
                report(list ? removed.map([&awaited] { return awaited; }) : failure(list.error()));
            });
        });
    };
    pollUntilSettled(round, closingPatience, owner, done);
}

} // namespace gpuperch::k8s
