#include "k8s/objects/discovery.h"

#include "base/text.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/owners.h"
#include "k8s/objects/podsets.h"
#include "k8s/objects/records.h"

namespace gpuperch::k8s {

namespace {

QStringList versionsWorthAsking(const Json &groupList)
{
    QStringList versions;
    for (const Json &group : objectsAt(groupList, "groups")) {
        const auto isInGroup = [name = textAt(group, "name")](const WorkloadKind &kind) {
            return name == QLatin1StringView(kind.group);
        };
        if (std::ranges::none_of(workloadKinds().subspan(builtInKinds().size()), isInGroup))
            continue;
        // The server lists the preferred one first.
        for (const Json &version : objectsAt(group, "versions"))
            versions.append(textAt(version, "groupVersion"));
    }
    return versions;
}

QList<ServedKind> kindsIn(const QList<Result<Reply>> &resourceLists)
{
    QList<ServedKind> served;
    for (const Result<Reply> &reply : resourceLists) {
        const QString apiVersion = textAt(objectIn(reply), "groupVersion");
        for (const Json &resource : objectsAt(objectIn(reply), "resources")) {
            const WorkloadKind *kind = workloadKindOf(apiVersion, kindIn(resource));
            if (kind && std::ranges::find(served, kind, &ServedKind::kind) == served.end())
                served.append({kind, apiVersion.toLatin1()});
        }
    }
    return served;
}

bool isMeant(const JobRef &job, const WorkloadKind &kind)
{
    return job.kind.isEmpty() || job.kind.compare(shownNameOf(kind), Qt::CaseInsensitive) == 0;
}

// An operator's parts are often named after their whole, which then is what is meant.
bool isPartOfAWorkload(const Reply &reply)
{
    return std::ranges::any_of(objectsAt(reply.json(), "metadata.ownerReferences"), [](const Json &owner) {
        return workloadKindOf(textAt(owner, "apiVersion"), kindIn(owner));
    });
}

/// The first of `replies` is that of the likeliest kind, whose refusal is the one to report.
Result<Reply> theOneAmong(const JobRef &job, const QList<Result<Reply>> &replies)
{
    QList<Reply> found;
    for (const Result<Reply> &reply : replies) {
        if (!reply && reply.error().kind != Error::NotFound && reply.error().kind != Error::Forbidden)
            return reply;
        // Any pod can be named as one, but only one that is a row is a job.
        const WorkloadKind *kind = servedKindOf(objectIn(reply)).kind;
        const bool isOtherwiseUsed = kind && kind->needsGpus && !asksForGpus(mainTemplateOf(reply->json()));
        if (kind && !isOtherwiseUsed
            && (kind != &podKind() || !job.kind.isEmpty() || decodeOne<PodRecord>(reply->body).alone))
            found.append(*reply);
    }
    if (found.isEmpty())
        return replies.first() ? failure(noSuchJob(job)) : failureAbout(job, replies.first().error());
    if (!std::ranges::all_of(found, isPartOfAWorkload))
        found.removeIf(isPartOfAWorkload);
    if (found.size() == 1)
        return found.first();
    QStringList names;
    for (const Reply &reply : std::as_const(found))
        names.append(shownNameOf(*servedKindOf(reply.json()).kind).toLower() + u'/' + job.name);
    return badInput(Tr::tr("Several jobs are called %1. Name one of: %2.").arg(job.name, names.join(u", ")));
}

void fetchAmong(ApiReader &reader, const QList<ServedKind> &kinds, const JobRef &job, QObject *owner,
                const Callback<Reply> &done)
{
    QStringList paths;
    for (const ServedKind &served : kinds) {
        if (isMeant(job, *served.kind))
            paths.append(served.resource().path(job.nameSpace, job.name));
    }
    if (paths.isEmpty())
        done(failure(
            {Error::NotFound,
             Tr::tr("This cluster has no jobs of the kind %1. “gpuperch list” shows each job's kind.").arg(job.kind)}));
    else
        reader.getAll(paths, owner, [=](const QList<Result<Reply>> &replies) { done(theOneAmong(job, replies)); });
}

} // namespace

void discoverKinds(ApiReader &reader, QObject *owner, const Callback<QList<ServedKind>> &done)
{
    reader.get(u"/apis"_s, owner, [=, &reader](const Result<Reply> &groups) {
        QStringList paths;
        std::ranges::transform(versionsWorthAsking(objectIn(groups)), std::back_inserter(paths), discoveryPath);
        if (!groups && groups.error().kind != Error::Forbidden)
            done(failure(groups.error()));
        else if (paths.isEmpty())
            done(QList<ServedKind>());
        else
            reader.getAll(paths, owner, [done](const QList<Result<Reply>> &replies) {
                const auto lost = std::ranges::find_if(
                    replies, [](const Result<Reply> &reply) { return !reply && reply.error().httpStatus == 0; });
                done(lost == replies.end() ? Result<QList<ServedKind>>(kindsIn(replies)) : failure(lost->error()));
            });
    });
}

void fetchPreferredVersion(ApiReader &reader, QLatin1StringView group, QObject *owner, const Callback<QByteArray> &done)
{
    reader.get("/apis/"_L1 + group, owner, [done](const Result<Reply> &reply) {
        if (reply || reply.error().kind == Error::NotFound || reply.error().kind == Error::Forbidden)
            done(textAt(objectIn(reply), "preferredVersion.groupVersion").toLatin1());
        else
            done(failure(reply.error()));
    });
}

void fetchJob(ApiReader &reader, const JobRef &job, QObject *owner, const Callback<Reply> &done)
{
    // A row's id is never that of a namesake.
    const auto check = [job, done](const Result<Reply> &reply) {
        const bool isOther = reply && !job.id.isEmpty() && textAt(reply->json(), "metadata.uid") != job.id;
        done(isOther ? failure(noSuchJob(job)) : reply);
    };
    if (!job.kind.isEmpty() && (isMeant(job, jobKind()) || isMeant(job, podKind()))) {
        fetchAmong(reader, builtInKinds(), job, owner, check);
        return;
    }
    const auto orAnyOwner = [=, &reader](const Result<Reply> &reply) {
        if (reply || reply.error().kind != Error::NotFound)
            check(reply);
        else
            fetchOwnerNamed(reader, job, owner, [=](const Result<Reply> &other) { check(other ? other : reply); });
    };
    discoverKinds(reader, owner, [=, &reader](const Result<QList<ServedKind>> &kinds) {
        kinds ? fetchAmong(reader, builtInKinds() + *kinds, job, owner, orAnyOwner) : check(failure(kinds.error()));
    });
}

ServedKind servedKindOf(const Json &object)
{
    const QString apiVersion = textAt(object, "apiVersion");
    return {anyKindOf(apiVersion, kindIn(object)), apiVersion.toLatin1()};
}

QString workloadPath(const Json &workload)
{
    const ServedKind served = servedKindOf(workload);
    return (served.kind ? served.resource() : resource::jobs)
        .path(textAt(workload, "metadata.namespace"), nameIn(workload));
}

Error noSuchJob(const JobRef &job)
{
    return {Error::NotFound,
            Tr::tr("There is no job %1 in %2. Check the name and the namespace.").arg(job.name, job.nameSpace)};
}

// A conflict here means that the uid did not match: the job that was meant is gone.
tl::unexpected<Error> failureAbout(const JobRef &job, const Error &error)
{
    return failure(error.kind == Error::NotFound || error.kind == Error::Taken ? noSuchJob(job) : error);
}

} // namespace gpuperch::k8s
