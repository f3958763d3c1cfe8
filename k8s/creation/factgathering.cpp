#include "k8s/creation/factgathering.h"

#include "base/json.h"
#include "k8s/api/apireader.h"
#include "k8s/api/resource.h"
#include "k8s/creation/addons.h"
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
                       .wasMadeWithJob = !annotationOf(asObject(item), annotation::submission).isEmpty()
                                         && labelOf(asObject(item), label::incomplete).isEmpty(),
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

void readSweepRuns(Gathering &into, const Json &list)
{
    for (const Json &run : objectsAt(list, "items")) {
        if (!valueAt(run, "metadata.deletionTimestamp").is_string() && labelOf(run, label::incomplete).isEmpty())
            into.facts.sweepRuns.insert(nameIn(run), annotationOf(run, annotation::sweepMark));
    }
}

void lookAtJobs(Gathering &gathering, const Resource &kind)
{
    gathering.get(kind.labelled(gathering.nameSpace, label::sweep), readSweepRuns);
    gathering.get(kind.labelled(gathering.nameSpace, label::incomplete), [](Gathering &into, const Json &list) {
        for (const Json &job : objectsAt(list, "items"))
            into.kube.unfinishedRequests.append(requestOf(job));
    });
}

void readKinds(Gathering &into, const Result<QList<ServedKind>> &kinds)
{
    for (const ServedKind &served : kinds.value_or(QList<ServedKind>())) {
        into.kube.workloadKinds.append(shownNameOf(*served.kind));
        if (served.kind->hasTemplates)
            lookAtJobs(into, served.resource());
    }
}

void readClaims(Gathering &into, const Json &list)
{
    into.facts.claims = claimsFrom(list);
    for (const Json &claim : objectsAt(list, "items")) {
        into.kube.claimRequests.insert(nameIn(claim), requestOf(claim));
        if (const QString request = labelOf(claim, label::incomplete); !request.isEmpty())
            into.kube.unfinishedRequests.append(request);
    }
}

void readNamespace(Gathering &into, const Result<Reply> &reply)
{
    const Json object = objectIn(reply);
    into.facts.demandsRestrictedPods |= labelOf(object, "pod-security.kubernetes.io/enforce"_L1) == u"restricted";
    into.facts.assignsUserIds |= !annotationOf(object, "openshift.io/sa.scc.uid-range"_L1).isEmpty();
    into.kube.project = labelOf(object, "runai/queue"_L1);
    if (!reply && reply.error().kind == Error::NotFound)
        into.error = Error{Error::NotFound,
                           Tr::tr("There is no namespace %1. Choose another.").arg(into.nameSpace),
                           {},
                           404,
                           Field::Namespace};
}

void readStorageDrivers(Gathering &into, const Json &list)
{
    into.facts.canMountSmb = std::ranges::any_of(objectsAt(list, "items"), [](const Json &driver) {
        return nameIn(driver) == smbDriver
               && asTexts(valueAt(driver, "spec.volumeLifecycleModes")).contains("Ephemeral"_L1);
    });
}

} // namespace

void gatherFacts(ApiReader &reader, const QString &nameSpace, QObject *owner, const Callback<ClusterFacts> &done)
{
    const auto gathering = std::make_shared<Gathering>(reader, nameSpace, owner, done);
    gathering->get(Resource{"PriorityClass", "scheduling.k8s.io/v1", "priorityclasses"}.path(),
                   [](Gathering &into, const Json &list) { into.kube.podPriorities = itemNamesIn(list); });
    discoverKinds(reader, owner, gathering->part<QList<ServedKind>>(readKinds));
    gatherAddOns(*gathering);
    gathering->get(resource::storageDrivers.path(), readStorageDrivers);
    reader.review(resource::selfReviews, {}, owner, gathering->whenReadable([](Gathering &into, const Json &review) {
        into.facts.user = textAt(review, "status.userInfo.username");
    }));
    gathering->get(resource::claims.path(nameSpace), readClaims);
    lookAtJobs(*gathering, resource::jobs);
    gathering->get(resource::storageClasses.path(),
                   [](Gathering &into, const Json &list) { into.facts.storageClasses = storageClassesFrom(list); });
    reader.get(resource::namespaces.path({}, nameSpace), owner, gathering->part<Reply>(readNamespace));
    fetchSiteDefaults(reader, nameSpace, owner,
                      gathering->part<SiteDefaults>([](Gathering &into, const Result<SiteDefaults> &site) {
                          into.facts.site = site.value_or(SiteDefaults());
                      }));
}

} // namespace gpuperch::k8s
