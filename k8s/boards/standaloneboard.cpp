#include "k8s/boards/standaloneboard.h"

#include "k8s/manifests/bucketlogs.h"
#include "k8s/manifests/claimusers.h"
#include "k8s/manifests/helperpod.h"
#include "k8s/manifests/jobmanifest.h"
#include "k8s/manifests/scheduling.h"
#include "k8s/manifests/viewer.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "k8s/objects/records.h"
#include "models/domain/names.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>

namespace gpuperch::k8s {
namespace {

constexpr qsizetype maxSources = 50;
constexpr auto lifetime = "8h"_L1;
constexpr auto runsFolder = "/runs"_L1;

/// Where one source's event files are.
struct Place
{
    QString run;
    QString path;                 ///< Below the mount, or a bucket's URL.
    Json volume = Json::object(); ///< Empty for a bucket.
    Json mount = Json::object();  ///< Its fields that choose a part of the volume.
    QString node;                 ///< If only one will do.
    Json lender = Json::object(); ///< The spec of a pod that can read the files.
    BucketAccess bucket;
    QString image;
};

tl::unexpected<Error> incompatible(const QString &message)
{
    return failure({Error::Incompatible, message});
}

QString claimOf(const Json &volume)
{
    return textAt(volume, "persistentVolumeClaim.claimName");
}

// A local disk names its one node.
QString nodeOfDisk(const QString &claim, const QString &nameSpace, const BoardFacts &facts)
{
    for (const Json &volume : facts.volumes) {
        const QList<Json> terms = objectsAt(volume, "spec.nodeAffinity.required.nodeSelectorTerms");
        if (textAt(volume, "spec.claimRef.name") != claim || textAt(volume, "spec.claimRef.namespace") != nameSpace
            || textAt(volume, "status.phase") != u"Bound" || terms.size() != 1)
            continue;
        for (const Json &match : objectsAt(terms.first(), "matchExpressions")) {
            if (const JsonArray values = arrayAt(match, "values");
                textAt(match, "key").endsWith("hostname"_L1) && std::ssize(values) == 1)
                return textAt(values, "0");
        }
    }
    return {};
}

Result<Place> onClaim(Place place, const QString &nameSpace, const BoardFacts &facts)
{
    const QString name = claimOf(place.volume);
    const ClaimFacts *claim = facts.cluster.claim(name);
    if (name.isEmpty() || !facts.cluster.claims)
        return place;
    if (!claim || claim->isBeingDeleted)
        return failure({Error::NotFound,
                        Tr::tr("There is no claim %1 in %2. Check the name and the namespace.").arg(name, nameSpace)});
    // As its first consumer, TensorBoard could tie the claim to a node where no job can use it.
    if (!claim->isBound)
        return incompatible(
            Tr::tr("No job has used the storage (claim) %1 yet, so there are no logs on it.").arg(name));
    if (place.lender.empty())
        place.lender = objectAt(podsUsing(name, facts.pods).value(0), "spec");
    // The holder may be the very board that is being asked for again.
    QList<Json> others = facts.pods;
    others.removeIf([claim](const Json &pod) {
        return claim->access == AccessMode::OnePod && labelOf(pod, label::type) == label::viewerType;
    });
    return nodeHolding(*claim, others).map([&](const QString &node) {
        place.node = node.isEmpty() ? nodeOfDisk(name, nameSpace, facts) : node;
        return place;
    });
}

Result<Place> placeOfJob(const BoardSource &source, const BoardFacts &facts)
{
    const Json job = facts.jobs.value(source.name);
    const QString logDir = decodeOne<JobRecord>(jsonBytes(job, JsonLayout::Indented)).row.logDir;
    if (logDir.isEmpty())
        return failure(
            {Error::Refused, Tr::tr("The job %1 has no logs directory. Give it one first.").arg(source.name)});
    const Result<LogMount> logs = logMountOf(job, logDir);
    if (!logs)
        return incompatible(source.name + ": "_L1 + logs.error().message);

    Place place{.run = source.run,
                .path = logs->logDir,
                .volume = logs->volume,
                .mount = picked(logs->mount, {"subPath"}),
                .lender = objectAt(mainTemplateOf(job), "spec"),
                .bucket = bucketAccessOf(job),
                .image = annotationOf(job, annotation::boardImage)};
    if (!place.volume.empty())
        place.path = QDir(textAt(logs->mount, "mountPath")).relativeFilePath(logs->logDir);
    if (!hasMember(place.volume, "hostPath"))
        return place;
    for (const Json &pod : facts.pods) {
        if (labelOf(pod, "controller-uid"_L1) == textAt(job, "metadata.uid")
            && (place.node.isEmpty() || isRunning(pod)))
            place.node = textAt(pod, "spec.nodeName");
    }
    if (place.node.isEmpty())
        return incompatible(Tr::tr("The logs of %1 are in a folder on the node that ran it, and the job has no pod "
                                   "that shows which node that is.")
                                .arg(source.name));
    return place;
}

Result<Place> placeOf(const BoardSource &source, const BoardSpec &spec, const BoardFacts &facts)
{
    Place place{.run = source.run, .path = source.path};
    if (source.kind == BoardSource::Job)
        return placeOfJob(source, facts);
    if (source.kind == BoardSource::Bucket)
        return Place{.run = source.run, .path = source.name};
    if (source.kind == BoardSource::Claim) {
        setAt(place.volume, "persistentVolumeClaim.claimName", source.name);
        return place;
    }
    for (const Json &volume : objectsAt(spec.podTemplate, "spec.volumes")) {
        if (textAt(volume, "name") == source.name)
            place.volume = volume;
    }
    if (place.volume.empty())
        return badInput(Tr::tr("%1 names a volume of pod_template_spec, which has none called %2. Add it there.")
                            .arg(source.text(), source.name));
    if (!outlivesPod(place.volume))
        return badInput(
            Tr::tr("The volume %1 exists only inside one pod. Logs must be on shared storage: a claim or a bucket.")
                .arg(source.name));
    return place;
}

Result<QList<Place>> placesOf(const BoardSpec &spec, const BoardFacts &facts)
{
    QList<Place> places;
    for (const BoardSource &source : spec.sources) {
        Result<Place> place = placeOf(source, spec, facts).and_then([&](const Place &found) {
            return onClaim(found, spec.nameSpace, facts);
        });
        if (!place)
            return failure(place.error());
        for (const Place &other : std::as_const(places)) {
            if (!place->node.isEmpty() && !other.node.isEmpty() && place->node != other.node)
                return incompatible(Tr::tr("The logs of %1 can be read only on %2, and those of %3 only on %4.")
                                        .arg(other.run, other.node, place->run, place->node));
            if (place->bucket != BucketAccess() && other.bucket != BucketAccess() && place->bucket != other.bucket)
                return incompatible(
                    Tr::tr("%1 and %2 use different logins or servers for their buckets.").arg(other.run, place->run));
        }
        if (spec.sources.size() > 1 && place->volume.empty() && place->path.contains(u','))
            return incompatible(
                Tr::tr(
                    "%1 has a comma in it, so TensorBoard cannot show it together with other logs. Open it by itself.")
                    .arg(place->path));
        static const QRegularExpression unsafe(uR"([^\w.-]|\A\.+)"_s);
        place->run.replace(unsafe, u"_"_s);
        while (std::ranges::find(places, place->run, &Place::run) != places.end())
            place->run += u'_';
        places.append(*place);
    }
    return places;
}

// The kubelet hangs on a pod that lists one claim as two volumes.
QString addVolume(Json &pod, Json volume)
{
    const QList<Json> volumes = objectsAt(pod, "volumes");
    for (const Json &existing : volumes) {
        if (existing == volume || (!claimOf(volume).isEmpty() && claimOf(existing) == claimOf(volume)))
            return textAt(existing, "name");
    }
    volume["name"] = u"source-%1"_s.arg(volumes.size());
    appendAt(pod, "volumes", {volume});
    return textAt(volume, "name");
}

// Links name the runs and keep TensorBoard's fast loader, which a list would turn off. Returns the logs directory.
QString mountPlaces(const QList<Place> &places, Json &pod, Json &container)
{
    QStringList links;
    QStringList list;
    for (const Place &place : places) {
        if (place.volume.empty()) {
            list.append(place.run + u':' + place.path);
            continue;
        }
        const QString folder = u"/sources/%1"_s.arg(links.size() / 2);
        Json mount = place.mount;
        mount["name"] = addVolume(pod, place.volume);
        mount["mountPath"] = folder;
        mount["readOnly"] = true;
        appendAt(container, "volumeMounts", {mount});
        links << QDir::cleanPath(folder + u'/' + place.path) << place.run;
        list.append(u"%1:%2/%1"_s.arg(place.run, runsFolder));
    }
    if (places.size() == 1)
        return links.value(0, places.first().path);

    const Json runsMount{{"name", u"gpuperch-runs"_s}, {"mountPath", runsFolder}};
    const QString script = uR"(while [ $# -gt 0 ]; do ln -sfn "$1" "%1/$2"; shift 2; done)"_s.arg(runsFolder);
    Json linker = picked(container, {"image", "resources", "securityContext"});
    linker["name"] = u"link-runs"_s;
    linker["command"] = containerWords(QStringList{u"sh"_s, u"-c"_s, script, u"sh"_s} + links);
    linker["volumeMounts"] = JsonArray{runsMount};
    appendAt(pod, "initContainers", {linker});
    appendAt(pod, "volumes", {Json{{"name", valueAt(runsMount, "name")}, {"emptyDir", Json::object()}}});
    appendAt(container, "volumeMounts", {runsMount});
    return links.size() / 2 == places.size() ? runsFolder : list.join(u',');
}

// Kubeflow has changed its store's name over time, and a profile's namespace reaches the one in "kubeflow".
QString pipelineStoreEndpoint(const BoardFacts &facts)
{
    for (const Json &service : facts.services) {
        if (nameIn(service) == u"minio-service" || nameIn(service) == u"seaweedfs")
            return u"http://%1.%2:9000"_s.arg(nameIn(service), textAt(service, "metadata.namespace"));
    }
    return {};
}

Result<BucketAccess> bucketAccessFor(const BoardSpec &spec, const QList<Place> &places, const BoardFacts &facts,
                                     Json &container)
{
    BucketAccess access = spec.bucket;
    for (const Place &place : places)
        access = access == BucketAccess() ? place.bucket : access;
    const auto sets = [&container](QLatin1StringView name) {
        return std::ranges::any_of(objectsAt(container, "env"),
                                   [name](const Json &each) { return textAt(each, "name") == name; });
    };
    if (!spec.usesPipelineStore)
        return access;
    if (access.secret.isEmpty() && !sets("AWS_ACCESS_KEY_ID"_L1)) {
        const QString secret = u"mlpipeline-minio-artifact"_s;
        appendAt(container, "env",
                 {secretVariable(u"AWS_ACCESS_KEY_ID"_s, secret, u"accesskey"_s),
                  secretVariable(u"AWS_SECRET_ACCESS_KEY"_s, secret, u"secretkey"_s)});
    }
    if (!access.endpoint.isEmpty() || sets("S3_ENDPOINT"_L1))
        return access;
    access.endpoint = pipelineStoreEndpoint(facts);
    if (access.endpoint.isEmpty())
        return failure({Error::NotFound,
                        Tr::tr("Cannot find Kubeflow's object store (the Service minio-service or seaweedfs). Give its "
                               "URL as the bucket's endpoint."),
                        {},
                        0,
                        Field::BucketEndpoint});
    return access;
}

// The first identity there is, with the tolerations for any of the nodes.
Json lenderFor(const QList<Place> &places)
{
    Json lender = Json::object();
    for (const Place &place : places) {
        if (lender.empty())
            lender = place.lender;
        for (const Json &toleration : objectsAt(inheritedFrom(place.lender), "tolerations")) {
            if (!objectsAt(inheritedFrom(lender), "tolerations").contains(toleration))
                appendAt(lender, "tolerations", {toleration});
        }
    }
    return lender;
}

/// The words that all the runs' names begin with, as a sweep's do.
QString sharedStemOf(const QList<Place> &places)
{
    QString stem = places.first().run;
    const auto hasStem = [&stem](const Place &place) { return place.run.startsWith(stem + u'-'); };
    while (!stem.isEmpty() && !std::ranges::all_of(places, hasStem))
        stem.truncate(stem.lastIndexOf(u'-'));
    return stem;
}

QString nameFor(const QList<Place> &places, const BoardSpec &spec, const Json &pod)
{
    QStringList words{places.size() > 1 ? u"compare"_s : u"board"_s};
    if (spec.sources.first().kind == BoardSource::TemplateVolume && places.size() == 1)
        words.append(places.first().path);
    else if (const QString stem = sharedStemOf(places); places.size() > 2 && !stem.isEmpty())
        words.append(stem);
    else
        std::ranges::transform(places, std::back_inserter(words), &Place::run);
    // Its identity and its node change as pods come and go, and make no other board of it.
    const Json essence = picked(pod, {"containers", "initContainers", "volumes"});
    const QByteArray digest =
        QCryptographicHash::hash(jsonBytes(essence, JsonLayout::Indented), QCryptographicHash::Sha256).toHex();
    return toLabelName(words.join(u'-').left(45)) + u'-' + QString::fromLatin1(digest.first(6));
}

} // namespace

Result<Json> standaloneBoard(const BoardSpec &spec, const BoardFacts &facts)
{
    if (spec.sources.isEmpty() || spec.sources.size() > maxSources)
        return badInput(Tr::tr("A TensorBoard takes from 1 to %1 sources. Choose fewer.").arg(maxSources));
    if (const QString fault = bucketAccessFault(spec.bucket); !fault.isEmpty())
        return badInput(fault);
    const Result<QList<Place>> places = placesOf(spec, facts);
    if (!places)
        return failure(places.error());

    const Json given = objectsAt(spec.podTemplate, "spec.containers").value(0);
    QStringList images{spec.image, textAt(given, "image"), places->first().image, facts.cluster.site.boardImage};
    images.removeAll(QString());
    JobSpec server{.type = JobType::Interactive,
                   .nameSpace = spec.nameSpace,
                   .cpu = u"50m"_s,
                   .cpuLimit = u"1"_s,
                   .memory = u"256Mi"_s,
                   .memoryLimit = u"2Gi"_s,
                   .hasBoard = true,
                   .logDir = runsFolder,
                   .boardImage = images.first(),
                   .timeLimit = lifetime,
                   .extras = {.timeToLive = u"1m"_s}};

    // A pipeline's template lies over the plain server, and the logs over both.
    Json pod = objectAt(auxiliaryJob(server, facts.cluster, label::viewerType), "spec.template.spec");
    Json container = objectsAt(pod, "containers").first();
    takeMember(container, "env");
    borrowIdentity(pod, lenderFor(*places));
    overlay(pod, objectAt(spec.podTemplate, "spec"));
    overlay(container,
            picked(given, {"env", "envFrom", "volumeMounts", "resources", "securityContext", "imagePullPolicy"}));

    const Result<BucketAccess> bucket = bucketAccessFor(spec, *places, facts, container);
    if (!bucket)
        return failure(bucket.error());
    const QString logDir = mountPlaces(*places, pod, container);
    container["command"] = containerWords(BoardCommand{logDir}.words());
    container["terminationMessagePolicy"] = u"FallbackToLogsOnError"_s;
    pod["containers"] = JsonArray{container};
    pod["restartPolicy"] = u"Never"_s;
    pod["automountServiceAccountToken"] = false;
    pod["terminationGracePeriodSeconds"] = 1;

    addBucketAccess(pod, logDir, *bucket);
    for (const Place &place : *places) {
        if (!place.node.isEmpty()
            && (hasMember(place.volume, "hostPath")
                || nodeOfDisk(claimOf(place.volume), spec.nameSpace, facts).isEmpty()))
            requireNode(pod, place.node);
    }

    QStringList sources;
    std::ranges::transform(spec.sources, std::back_inserter(sources), &BoardSource::text);
    server.name = nameFor(*places, spec, pod);
    Json job = auxiliaryJob(server, facts.cluster, label::viewerType);
    setAt(job, "spec.template.spec", pod);
    mergeAt(job, "spec.template.metadata.annotations", objectAt(spec.podTemplate, "metadata.annotations"));
    mergeAt(job, "spec.template.metadata.labels", objectAt(spec.podTemplate, "metadata.labels"));
    mergeAt(job, "metadata.annotations", {{annotation::sources, sources.join(u", ")}});
    QList<Json> lenders;
    std::ranges::transform(facts.jobs, std::back_inserter(lenders), mainTemplateOf);
    for (const Place &place : *places)
        lenders += podsUsing(claimOf(place.volume), facts.pods).mid(0, claimOf(place.volume).isEmpty() ? 0 : 1);
    adaptHelperPod(job["spec"]["template"], facts.cluster, lenders);
    endWhenIdle(job, viewerIdleTime(facts.cluster.site));
    return job;
}

} // namespace gpuperch::k8s
