#include "k8s/submit/facts.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/kinds/discovery.h"
#include "k8s/labels.h"
#include "k8s/submit/hold.h"
#include "k8s/submit/jobmanifest.h"
#include "k8s/submit/podvolumes.h"

#include <QJsonArray>
#include <Qt>

namespace gpuperch::k8s {
namespace {

// Being refused or finding nothing is an answer; anything else means that the cluster was not consulted.
bool isAnswer(const Error &error)
{
    return error.kind == Error::Forbidden || error.kind == Error::NotFound;
}

SiteDefaults siteDefaultsFrom(const QJsonObject &configMap)
{
    const auto text = [&configMap](QLatin1StringView key) { return configMap["data"_L1][key].toString().trimmed(); };
    SiteDefaults site{.notice = text("notice"_L1),
                      .images = text("images"_L1).simplified().split(u' ', Qt::SkipEmptyParts),
                      .reservedTaints = text("reservedTaints"_L1).simplified().split(u' ', Qt::SkipEmptyParts),
                      .prometheus = text("prometheus"_L1),
                      .newJobFlags = text("newJob"_L1)};
    for (const auto &[key, value] : {std::pair{"tensorboardImage"_L1, &site.boardImage},
                                     {"viewerIdle"_L1, &site.viewerIdle},
                                     {"filesImage"_L1, &site.filesImage},
                                     {"gitImage"_L1, &site.gitImage},
                                     {"bucketImage"_L1, &site.bucketImage}})
        *value = text(key).isEmpty() ? *value : text(key);
    const QJsonObject data = configMap["data"_L1].toObject();
    for (const QString &key : data.keys()) {
        if (key.startsWith("template."_L1))
            site.templates.insert(key.section(u'.', 1), data[key].toString().trimmed());
    }
    return site;
}

QList<ClaimFacts> claimsFrom(const QJsonObject &list)
{
    QList<ClaimFacts> claims;
    for (const auto &item : list["items"_L1].toArray()) {
        claims.append({.name = textAt(item, "metadata.name"),
                       .access = accessModeIn(valueAt(item, "spec.accessModes").toVariant().toStringList()),
                       .isBound = textAt(item, "status.phase") == u"Bound",
                       .isBeingDeleted = valueAt(item, "metadata.deletionTimestamp").isString(),
                       .wasMadeWithJob = !annotationOf(item.toObject(), annotation::submission).isEmpty(),
                       .size = textAt(item, "spec.resources.requests.storage"),
                       .storageClass = textAt(item, "spec.storageClassName")});
    }
    return claims;
}

QList<StorageClassFacts> storageClassesFrom(const QJsonObject &list)
{
    QList<StorageClassFacts> classes;
    for (const auto &item : list["items"_L1].toArray()) {
        const QJsonValue metadata = item["metadata"_L1];
        classes.append({metadata["name"_L1].toString(),
                        metadata["annotations"_L1]["storageclass.kubernetes.io/is-default-class"_L1] == "true"_L1});
    }
    return classes;
}

/// Collects the answers to requests that run side by side.
struct Gathering
{
    Callback<ClusterFacts> done;
    int outstanding = 0;
    ClusterFacts facts{.consulted = true, .particulars = Particulars()};
    std::optional<Error> error;
};

void readSweepRuns(Gathering &into, const Result<Reply> &reply)
{
    for (const QJsonObject &run : objectsAt(objectIn(reply), "items")) {
        if (!valueAt(run, "metadata.deletionTimestamp").isString() && labelOf(run, label::incomplete).isEmpty())
            into.facts.sweepRuns.insert(nameIn(run), annotationOf(run, annotation::sweepMark));
    }
}

void readUnfinished(Gathering &into, const Result<Reply> &reply)
{
    for (const QJsonObject &job : objectsAt(objectIn(reply), "items"))
        std::any_cast<Particulars &>(into.facts.particulars).unfinishedRequests.append(requestOf(job));
}

void readClaims(ClusterFacts &facts, const QJsonObject &list)
{
    facts.claims = claimsFrom(list);
    for (const QJsonObject &claim : objectsAt(list, "items"))
        std::any_cast<Particulars &>(facts.particulars).claimRequests.insert(nameIn(claim), requestOf(claim));
}

template <typename T>
Callback<T> part(const std::shared_ptr<Gathering> &gathering, std::function<void(Gathering &, const Result<T> &)> take)
{
    ++gathering->outstanding;
    return [gathering, take = std::move(take)](const Result<T> &result) {
        if (result || isAnswer(result.error()))
            take(*gathering, result);
        else
            gathering->error = result.error();
        if (--gathering->outstanding == 0)
            gathering->done(gathering->error ? Result<ClusterFacts>(failure(*gathering->error)) : gathering->facts);
    };
}

} // namespace

Particulars particularsOf(const ClusterFacts &facts)
{
    return facts.particulars.has_value() ? std::any_cast<Particulars>(facts.particulars) : Particulars();
}

ClusterFacts withoutLeftovers(ClusterFacts facts, const JobSpec &spec)
{
    const Particulars known = particularsOf(facts);
    for (qsizetype index = 0; facts.claims && index < spec.volumes.size(); ++index) {
        const QString name = spec.claimName(index);
        if (spec.volumes[index].kind == Volume::NewClaim
            && known.unfinishedRequests.contains(known.claimRequests.value(name)))
            facts.claims->removeIf([&name](const ClaimFacts &claim) { return claim.name == name; });
    }
    return facts;
}

AccessMode accessModeIn(const QStringList &modeNames)
{
    for (const AccessMode mode :
         {AccessMode::OnePod, AccessMode::ManyNodes, AccessMode::OneNode, AccessMode::ManyReaders}) {
        if (modeNames.contains(accessModeName(mode)))
            return mode;
    }
    return AccessMode::OneNode;
}

void fetchSiteDefaults(ApiClient &client, const QString &nameSpace, QObject *owner, const Callback<SiteDefaults> &done)
{
    const QString fallback = u"kube-public"_s;
    const QString place = nameSpace.isEmpty() ? fallback : nameSpace;
    client.get(resource::configMaps.path(place, u"gpuperch"_s), owner, [=, &client](const Result<Reply> &reply) {
        if (reply)
            done(siteDefaultsFrom(reply->json()));
        else if (!isAnswer(reply.error()))
            done(failure(reply.error()));
        else if (place == fallback)
            done(SiteDefaults());
        else
            fetchSiteDefaults(client, fallback, owner, done);
    });
}

void gatherFacts(ApiClient &client, const QString &nameSpace, QObject *owner, const Callback<ClusterFacts> &done)
{
    const auto gathering = std::make_shared<Gathering>(Gathering{done});
    const auto whenReadable = [&gathering](void (*read)(ClusterFacts &, const QJsonObject &)) {
        return part<Reply>(gathering, [read](Gathering &into, const Result<Reply> &reply) {
            if (reply)
                read(into.facts, reply->json());
        });
    };
    const auto readUser = [](ClusterFacts &facts, const QJsonObject &review) {
        facts.user = review["status"_L1]["userInfo"_L1]["username"_L1].toString();
    };
    const auto readClasses = [](ClusterFacts &facts, const QJsonObject &list) {
        facts.storageClasses = storageClassesFrom(list);
    };
    const auto readSite = [](Gathering &into, const Result<SiteDefaults> &site) {
        into.facts.site = site.value_or(SiteDefaults());
    };
    const auto readNamespace = [nameSpace](Gathering &into, const Result<Reply> &reply) {
        if (reply) {
            const QJsonValue labels = reply->json().value("metadata"_L1)["labels"_L1];
            into.facts.demandsRestrictedPods = labels["pod-security.kubernetes.io/enforce"_L1] == "restricted"_L1;
            std::any_cast<Particulars &>(into.facts.particulars).project = labels["runai/queue"_L1].toString();
        } else if (reply.error().kind == Error::NotFound) {
            into.error = Error{Error::NotFound,
                               Tr::tr("There is no namespace %1. Choose another.").arg(nameSpace),
                               {},
                               404,
                               Field::Namespace};
        }
    };

    const auto readGroups = [](ClusterFacts &facts, const QJsonObject &list) {
        for (const QJsonObject &group : objectsAt(list, "groups"))
            std::any_cast<Particulars &>(facts.particulars).apiGroups.append(textAt(group, "name"));
    };
    const auto readDrivers = [](ClusterFacts &facts, const QJsonObject &list) {
        facts.canMountSmb = std::ranges::any_of(objectsAt(list, "items"), [](const QJsonObject &driver) {
            return nameIn(driver) == smbDriver
                   && valueAt(driver, "spec.volumeLifecycleModes").toArray().contains("Ephemeral"_L1);
        });
    };

    const auto lookAtJobs = [=, &client](const Resource &kind) {
        client.get(kind.labelled(nameSpace, label::sweep), owner, part<Reply>(gathering, readSweepRuns));
        client.get(kind.labelled(nameSpace, label::incomplete), owner, part<Reply>(gathering, readUnfinished));
    };
    const auto readKinds = [=](Gathering &into, const Result<QList<ServedKind>> &kinds) {
        for (const ServedKind &served : kinds.value_or(QList<ServedKind>())) {
            std::any_cast<Particulars &>(into.facts.particulars).workloadKinds.append(shownNameOf(*served.kind));
            if (served.kind->hasTemplates)
                lookAtJobs(served.resource());
        }
    };

    const auto readPriorities = [](ClusterFacts &facts, const QJsonObject &list) {
        std::ranges::transform(
            objectsAt(list, "items"),
            std::back_inserter(std::any_cast<Particulars &>(facts.particulars).podPriorities.emplace()), nameIn);
    };

    client.get(Resource{"PriorityClass", "scheduling.k8s.io/v1", "priorityclasses"}.path(), owner,
               whenReadable(readPriorities));
    discoverKinds(client, owner, part<QList<ServedKind>>(gathering, readKinds));
    client.get(u"/apis"_s, owner, whenReadable(readGroups));
    client.get(resource::storageDrivers.path(), owner, whenReadable(readDrivers));
    client.post(resource::selfReviews.path(), resource::selfReviews.object({}), owner, whenReadable(readUser));
    client.get(resource::claims.path(nameSpace), owner, whenReadable(readClaims));
    lookAtJobs(resource::jobs);
    client.get(resource::storageClasses.path(), owner, whenReadable(readClasses));
    client.get(resource::namespaces.path({}, nameSpace), owner, part<Reply>(gathering, readNamespace));
    fetchSiteDefaults(client, nameSpace, owner, part<SiteDefaults>(gathering, readSite));
}

} // namespace gpuperch::k8s
