#include "k8s/objects/owners.h"

#include "k8s/objects/metadata.h"

#include <QRegularExpression>

namespace gpuperch::k8s {

namespace {

// Nothing stops objects from owning each other.
constexpr int maxOwnersAbove = 6;

tl::unexpected<Error> noOwner()
{
    return failure({Error::NotFound});
}

QString pluralOf(const QString &kind, const Json &resourceList)
{
    for (const Json &entry : objectsAt(resourceList, "resources")) {
        if (kindIn(entry) == kind && asBool(valueAt(entry, "namespaced")) && !textAt(entry, "name").contains(u'/'))
            return textAt(entry, "name");
    }
    return {};
}

struct OwnerClimb
{
    ApiReader &reader;
    QString nameSpace;
    QObject *owner;

    void fetch(const OwnerRef &reference, int stepsLeft, const Callback<Reply> &done) const
    {
        // Whoever made the pod chose this text, and it goes into a path.
        static const QRegularExpression version(uR"(\A([a-z0-9][a-z0-9.-]*/)?v[a-z0-9]+\z)"_s);
        if (stepsLeft == 0 || !reference.apiVersion.contains(version)
            || workloadKindOf(reference.apiVersion, reference.kind)) {
            done(noOwner());
            return;
        }
        reader.get(discoveryPath(reference.apiVersion), owner, [=, self = *this](const Result<Reply> &list) {
            const QString plural = pluralOf(reference.kind, objectIn(list));
            if (plural.isEmpty()) {
                done(list ? noOwner() : list);
                return;
            }
            learnKind(reference.apiVersion, reference.kind, plural);
            const ServedKind served{anyKindOf(reference.apiVersion, reference.kind), reference.apiVersion.toLatin1()};
            self.reader.get(served.resource().path(self.nameSpace, reference.name), self.owner,
                            [=](const Result<Reply> &reply) { self.climbFrom(reply, reference.uid, stepsLeft, done); });
        });
    }

    void climbFrom(const Result<Reply> &reply, const QString &uid, int stepsLeft, const Callback<Reply> &done) const
    {
        if (textAt(objectIn(reply), "metadata.uid") != uid) {
            done(reply ? noOwner() : reply);
            return;
        }
        fetch(OwnerRef::decode(controllerOf(JsonParser().parse(reply->body))), stepsLeft - 1,
              [=](const Result<Reply> &higher) {
                  done(higher || higher.error().kind == Error::Unreachable ? higher : reply);
              });
    }

    void search(QList<OwnerRef> candidates, const JobRef &job, const Callback<Reply> &done) const
    {
        if (candidates.isEmpty()) {
            done(noOwner());
            return;
        }
        const OwnerRef next = candidates.takeFirst();
        fetch(next, maxOwnersAbove, [=, self = *this](const Result<Reply> &top) {
            const Json found = objectIn(top);
            const bool isOfKind = job.kind.isEmpty() || job.kind.compare(kindIn(found), Qt::CaseInsensitive) == 0;
            nameIn(found) == job.name &&isOfKind ? done(top) : self.search(candidates, job, done);
        });
    }
};

} // namespace

void fetchTopOwner(ApiReader &reader, const QString &nameSpace, const OwnerRef &start, QObject *owner,
                   const Callback<Reply> &done)
{
    OwnerClimb{reader, nameSpace, owner}.fetch(start, maxOwnersAbove, done);
}

void fetchOwnerNamed(ApiReader &reader, const JobRef &job, QObject *owner, const Callback<Reply> &done)
{
    reader.get(resource::pods.labelled(job.nameSpace, u"!job-name"_s), owner, [=, &reader](const Result<Reply> &list) {
        QList<OwnerRef> candidates;
        for (const PodRecord &pod : decodeList<PodRecord>(list.value_or(Reply()).body)) {
            // Parts are usually named after their whole, so the likeliest come first.
            if (pod.otherOwner && !candidates.contains(*pod.otherOwner))
                candidates.insert(pod.otherOwner->name.startsWith(job.name) ? 0 : candidates.size(), *pod.otherOwner);
        }
        OwnerClimb{reader, job.nameSpace, owner}.search(candidates, job, done);
    });
}

} // namespace gpuperch::k8s
