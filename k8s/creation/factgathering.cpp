#include "k8s/creation/factgathering.h"

#include "base/json.h"
#include "k8s/api/apireader.h"
#include "k8s/api/resource.h"
#include "k8s/manifests/facts.h"
#include "k8s/manifests/hold.h"
#include "k8s/manifests/jobmanifest.h"
#include "k8s/manifests/podvolumes.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/sitedefaults.h"

#include <Qt>

namespace gpuperch::k8s {
namespace {

QList<ClaimFacts> claimsFrom(const Json &list)
{
    QList<ClaimFacts> claims;
    for (const auto &item : arrayAt(list, "items")) {
        claims.append({.name = textAt(item, "metadata.name"),
                       .access = accessModeIn(asTexts(valueAt(item, "spec.accessModes"))),
                       .isBound = textAt(item, "status.phase") == u"Bound",
                       .isBeingDeleted = valueAt(item, "metadata.deletionTimestamp").is_string(),
                       .wasMadeWithJob = !annotationOf(asObject(item), annotation::submission).isEmpty(),
                       .size = textAt(item, "spec.resources.requests.storage"),
                       .storageClass = textAt(item, "spec.storageClassName"),
                       .id = textAt(item, "metadata.uid")});
    }
    return claims;
}

QList<StorageClassFacts> storageClassesFrom(const Json &list)
{
    QList<StorageClassFacts> classes;
    for (const auto &item : arrayAt(list, "items")) {
        const Json metadata = valueAt(item, "metadata");
        classes.append(
            {textAt(metadata, "name"),
             memberOf(valueAt(metadata, "annotations"), "storageclass.kubernetes.io/is-default-class") == "true"_L1});
    }
    return classes;
}

/// Collects the answers to requests that run side by side.
struct Gathering
{
    Callback<ClusterFacts> done;
    int outstanding = 0;
    ClusterFacts facts{.consulted = true, .backendFacts = KubeFacts()};
    std::optional<Error> error;
};

void readSweepRuns(Gathering &into, const Result<Reply> &reply)
{
    for (const Json &run : objectsAt(objectIn(reply), "items")) {
        if (!valueAt(run, "metadata.deletionTimestamp").is_string() && labelOf(run, label::incomplete).isEmpty())
            into.facts.sweepRuns.insert(nameIn(run), annotationOf(run, annotation::sweepMark));
    }
}

void readUnfinished(Gathering &into, const Result<Reply> &reply)
{
    for (const Json &job : objectsAt(objectIn(reply), "items"))
        std::any_cast<KubeFacts &>(into.facts.backendFacts).unfinishedRequests.append(requestOf(job));
}

void readClaims(ClusterFacts &facts, const Json &list)
{
    facts.claims = claimsFrom(list);
    for (const Json &claim : objectsAt(list, "items"))
        std::any_cast<KubeFacts &>(facts.backendFacts).claimRequests.insert(nameIn(claim), requestOf(claim));
}

template <typename T>
Callback<T> part(const std::shared_ptr<Gathering> &gathering, std::function<void(Gathering &, const Result<T> &)> take)
{
    ++gathering->outstanding;
    return [gathering, take = std::move(take)](const Result<T> &result) {
        if (result || isForbiddenOrNotFound(result.error()))
            take(*gathering, result);
        else
            gathering->error = result.error();
        if (--gathering->outstanding == 0)
            gathering->done(gathering->error ? Result<ClusterFacts>(failure(*gathering->error)) : gathering->facts);
    };
}

} // namespace

void gatherFacts(ApiReader &reader, const QString &nameSpace, QObject *owner, const Callback<ClusterFacts> &done)
{
    const auto gathering = std::make_shared<Gathering>(Gathering{done});
    const auto whenReadable = [&gathering](void (*read)(ClusterFacts &, const Json &)) {
        return part<Reply>(gathering, [read](Gathering &into, const Result<Reply> &reply) {
            if (reply)
                read(into.facts, reply->json());
        });
    };
    const auto readUser = [](ClusterFacts &facts, const Json &review) {
        facts.user = textAt(review, "status.userInfo.username");
    };
    const auto readClasses = [](ClusterFacts &facts, const Json &list) {
        facts.storageClasses = storageClassesFrom(list);
    };
    const auto readSite = [](Gathering &into, const Result<SiteDefaults> &site) {
        into.facts.site = site.value_or(SiteDefaults());
    };
    const auto readNamespace = [nameSpace](Gathering &into, const Result<Reply> &reply) {
        if (reply) {
            const Json labels = valueAt(reply->json(), "metadata.labels");
            into.facts.demandsRestrictedPods =
                memberOf(labels, "pod-security.kubernetes.io/enforce") == "restricted"_L1;
            std::any_cast<KubeFacts &>(into.facts.backendFacts).project = textAt(labels, "runai/queue");
        } else if (reply.error().kind == Error::NotFound) {
            into.error = Error{Error::NotFound,
                               Tr::tr("There is no namespace %1. Choose another.").arg(nameSpace),
                               {},
                               404,
                               Field::Namespace};
        }
    };

    const auto readGroups = [](ClusterFacts &facts, const Json &list) {
        for (const Json &group : objectsAt(list, "groups"))
            std::any_cast<KubeFacts &>(facts.backendFacts).apiGroups.append(textAt(group, "name"));
    };
    const auto readDrivers = [](ClusterFacts &facts, const Json &list) {
        facts.canMountSmb = std::ranges::any_of(objectsAt(list, "items"), [](const Json &driver) {
            return nameIn(driver) == smbDriver
                   && asTexts(valueAt(driver, "spec.volumeLifecycleModes")).contains("Ephemeral"_L1);
        });
    };

    const auto lookAtJobs = [=, &reader](const Resource &kind) {
        reader.get(kind.labelled(nameSpace, label::sweep), owner, part<Reply>(gathering, readSweepRuns));
        reader.get(kind.labelled(nameSpace, label::incomplete), owner, part<Reply>(gathering, readUnfinished));
    };
    const auto readKinds = [=](Gathering &into, const Result<QList<ServedKind>> &kinds) {
        for (const ServedKind &served : kinds.value_or(QList<ServedKind>())) {
            std::any_cast<KubeFacts &>(into.facts.backendFacts).workloadKinds.append(shownNameOf(*served.kind));
            if (served.kind->hasTemplates)
                lookAtJobs(served.resource());
        }
    };

    const auto readPriorities = [](ClusterFacts &facts, const Json &list) {
        std::ranges::transform(
            objectsAt(list, "items"),
            std::back_inserter(std::any_cast<KubeFacts &>(facts.backendFacts).podPriorities.emplace()), nameIn);
    };

    reader.get(Resource{"PriorityClass", "scheduling.k8s.io/v1", "priorityclasses"}.path(), owner,
               whenReadable(readPriorities));
    discoverKinds(reader, owner, part<QList<ServedKind>>(gathering, readKinds));
    reader.get(u"/apis"_s, owner, whenReadable(readGroups));
    reader.get(resource::storageDrivers.path(), owner, whenReadable(readDrivers));
    reader.review(resource::selfReviews, {}, owner, whenReadable(readUser));
    reader.get(resource::claims.path(nameSpace), owner, whenReadable(readClaims));
    lookAtJobs(resource::jobs);
    reader.get(resource::storageClasses.path(), owner, whenReadable(readClasses));
    reader.get(resource::namespaces.path({}, nameSpace), owner, part<Reply>(gathering, readNamespace));
    fetchSiteDefaults(reader, nameSpace, owner, part<SiteDefaults>(gathering, readSite));
}

} // namespace gpuperch::k8s
