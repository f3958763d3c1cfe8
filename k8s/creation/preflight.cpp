#include "k8s/creation/preflight.h"

#include "base/quantity.h"
#include "k8s/api/resource.h"
#include "k8s/creation/borrowedvalues.h"
#include "k8s/creation/refusal.h"
#include "k8s/manifests/admission.h"
#include "k8s/manifests/hold.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto checkPause = 250ms;
// What a job owned lingers for a moment after its deletion, until the garbage collector gets to it.
constexpr int lingerAttempts = 12;
// A job that has been held for longer than this was left by its client.
constexpr auto submissionTime = 8s;

// Quotas and Pod Security judge only pods: a Job passes even if it will never get one.
QList<Json> trialPodsOf(const Json &workload)
{
    // Other operators add to a template what it needs to be a pod.
    static const QStringList kinds{u"batch/v1 Job"_s, u"apps/v1 Deployment"_s, u"kubeflow.org/v1 PyTorchJob"_s,
                                   u"kubeflow.org/v1 TFJob"_s};
    QList<Json> pods = kinds.contains(textAt(workload, "apiVersion") + u' ' + kindIn(workload))
                           ? podTemplatesOf(workload)
                           : QList<Json>();
    const QString stem =
        nameIn(workload).isEmpty() ? textAt(workload, "metadata.generateName") : nameIn(workload) + u'-';
    for (Json &pod : pods) {
        pod = resource::pods.object(pod);
        mergeAt(pod, "metadata",
                {{"generateName", stem},
                 {"namespace", textAt(workload, "metadata.namespace")},
                 {"ownerReferences", JsonArray{trialOwnerOf(workload)}}});
    }
    return pods;
}

// A claim's size can only have grown since it was made from the same file.
QString differenceOf(const Json &wanted, const Json &existing)
{
    if (valueAt(existing, "metadata.deletionTimestamp").is_string())
        return Tr::tr("is being deleted");
    const auto sizeOf = [](const Json &claim) {
        return Quantity::parse(scalarText(valueAt(claim, "spec.resources.requests.storage")));
    };
    if (sizeOf(existing) < sizeOf(wanted))
        return Tr::tr("is smaller");
    const Json spec = objectAt(wanted, "spec");
    for (const QString &key :
         {u"storageClassName"_s, u"accessModes"_s, u"volumeMode"_s, u"volumeName"_s, u"selector"_s}) {
        if (hasMember(spec, key) && memberOf(spec, key) != memberOf(objectAt(existing, "spec"), key))
            return Tr::tr("differs in %1").arg(key);
    }
    return {};
}

} // namespace

// A dry run cannot see what the same plan creates, so whatever needs that goes unchecked until it is created.
void Preflight::run(const Callback<PreflightResult> &done)
{
    QList<Json> objects = m_manifests.all();
    QStringList newNamespaces;
    bool canCheckPods = true;
    for (const Json &object : std::as_const(objects)) {
        if (kindIn(object) == u"Namespace")
            newNamespaces.append(nameIn(object));
        canCheckPods &= kindIn(object) != u"ServiceAccount" && kindIn(object) != u"PriorityClass";
        m_steps.add([this, object](const auto &next) { m_found.paths.discover(m_client, object, this, next); });
    }
    const Json lead = m_manifests.firstJob();
    const auto isInNewNamespace = [&](const Json &object) {
        return newNamespaces.contains(textAt(object, "metadata.namespace"));
    };
    m_found.holdsJobs = objects.size() > 1 && canBeHeld(lead);
    if (m_found.holdsJobs) {
        m_steps.add(std::bind_front(&Preflight::checkLead, this, lead));
        m_steps.add(std::bind_front(&Preflight::checkHolding, this, lead));
    }
    for (const Json &object : std::as_const(objects)) {
        if (isInNewNamespace(object) || (!canCheckPods && kindIn(object) == u"Pod") || isViewerService(object))
            continue;
        if (!m_found.holdsJobs || object != lead)
            m_steps.add(std::bind_front(&Preflight::check, this, object,
                                        m_manifests.objects.contains(object) ? 0 : lingerAttempts));
        for (const Json &pod : canCheckPods ? trialPodsOf(object) : QList<Json>())
            m_steps.add(std::bind_front(&Preflight::check, this, pod, 0));
    }
    if (!m_manifests.borrowed.isEmpty()) {
        m_steps.add([this, nameSpace = textAt(lead, "metadata.namespace")](const Callback<void> &next) {
            fetchBorrowed(m_client, nameSpace, m_manifests.borrowed, this, [this, next](const Result<Json> &data) {
                next(data.map([this](const Json &values) { m_found.borrowedData = values; }));
            });
        });
    }
    m_steps.run([this, done](const Result<void> &outcome) { done(outcome.map([this] { return m_found; })); });
}

void Preflight::dryRun(const Json &object, const Callback<Reply> &done)
{
    m_client.dryRun(m_found.paths.toCreate(object), object, this, [=, this](const Result<Reply> &reply) {
        m_found.warnings += reply.value_or(Reply()).warnings;
        if (reply && canBeHeld(object))
            m_found.admitted.insert(m_found.paths.of(object), reply->json());
        done(reply);
    });
}

void Preflight::check(const Json &object, int attemptsLeft, const Callback<void> &done)
{
    dryRun(object, [=, this](const Result<Reply> &reply) {
        const bool isTaken = !reply && reply.error().kind == Error::Taken;
        const bool isPlanned = m_manifests.objects.contains(object);
        // What an unfinished job owns goes with it.
        if (reply || (isTaken && !isPlanned && !m_found.unfinished.empty())) {
            done({});
        } else if (const auto problem = kindIn(object) == u"Pod" ? dryRunWarning(reply.error()) : std::nullopt) {
            m_found.warnings.append(*problem);
            done({});
        } else if (isTaken && attemptsLeft > 0) {
            QTimer::singleShot(checkPause, this, [=, this] { check(object, attemptsLeft - 1, done); });
        } else if (isPlanned && (isTaken || reply.error().kind == Error::Forbidden)) {
            // A full quota is reported before a taken name.
            reuse(object, explainRefusal(object, reply.error()), done);
        } else {
            done(failure(explainRefusal(object, reply.error())));
        }
    });
}

void Preflight::checkLead(const Json &lead, const Callback<void> &done)
{
    dryRun(lead, [=, this](const Result<Reply> &reply) {
        const bool awaitsNamespace = !reply && reply.error().kind == Error::NotFound
                                     && std::ranges::count(m_manifests.objects, u"Namespace"_s, kindIn) > 0;
        if (reply || awaitsNamespace)
            done({});
        else if (reply.error().kind == Error::Taken)
            awaitOtherClient(lead, explainRefusal(lead, reply.error()), submissionTime / checkPause, done);
        else
            done(failure(explainRefusal(lead, reply.error())));
    });
}

// The same command may be running twice, and then the other one keeps its job.
void Preflight::awaitOtherClient(const Json &lead, const Error &clash, int attemptsLeft, const Callback<void> &done)
{
    m_client.get(m_found.paths.of(lead), this, [=, this](const Result<Reply> &reply) {
        const Json existing = objectIn(reply);
        const QDateTime created = QDateTime::fromString(textAt(existing, "metadata.creationTimestamp"), Qt::ISODate);
        if (labelOf(existing, label::incomplete) != m_manifests.request) {
            done(failure(clash));
        } else if (attemptsLeft > 0 && !m_steps.isCancelled()
                   && QDateTime::currentDateTimeUtc() - created < submissionTime) {
            QTimer::singleShot(checkPause, this, [=, this] { awaitOtherClient(lead, clash, attemptsLeft - 1, done); });
        } else {
            m_found.unfinished = existing;
            m_found.notes.append(Tr::tr("This completes an interrupted submission of %1.").arg(nameIn(lead)));
            done({});
        }
    });
}

// A role without "patch" could never release the job, and an old operator does not know how to suspend one.
void Preflight::checkHolding(const Json &lead, const Callback<void> &done)
{
    Json named = lead;
    if (nameIn(lead).isEmpty())
        setAt(named, "metadata.name", u"unnamed"_s);
    m_client.mergePatch(
        withQuery(m_found.paths.of(named), "dryRun", u"All"_s), {}, this, [=, this](const Result<Reply> &patched) {
            m_found.holdsJobs = patched || patched.error().kind != Error::Forbidden;
            if (!m_found.holdsJobs || servedKindOf(lead).kind == &jobKind()) {
                done({});
                return;
            }
            m_client.dryRun(m_found.paths.toCreate(lead),
                            held(lead, m_manifests.request, m_found.admitted.value(m_found.paths.of(lead))), this,
                            [=, this](const Result<Reply> &reply) {
                                m_found.holdsJobs = reply || reply.error().kind != Error::Refused;
                                done({});
                            });
        });
}

void Preflight::reuse(const Json &object, const Error &refusal, const Callback<void> &done)
{
    const bool isClaim = kindIn(object) == QLatin1StringView(resource::claims.kind);
    const bool isContinuing = !m_found.unfinished.empty();
    // With no job to hold, the workloads come last, and the rest is all that an earlier attempt leaves.
    const bool mayBeLeftOver = isContinuing || (m_manifests.isImported && !m_found.holdsJobs && !runsPods(object));
    if (nameIn(object).isEmpty()) {
        done(failure(refusal));
        return;
    }
    m_client.get(m_found.paths.of(object), this, [=, this](const Result<Reply> &existing) {
        const bool isLabelled =
            m_found.holdsJobs && labelOf(objectIn(existing), label::incomplete) == m_manifests.request;
        // The earlier attempt saw that the name was free, which must do where the object may not be read.
        const bool isLeftOver =
            existing ? (mayBeLeftOver || isLabelled) && requestOf(existing->json()) == m_manifests.request
                     : isContinuing && refusal.kind == Error::Taken;
        const QString difference = existing && isClaim ? differenceOf(object, existing->json()) : QString();
        if (!isLeftOver && !(existing && isClaim && m_manifests.isImported)) {
            done(failure(refusal));
        } else if (!difference.isEmpty()) {
            done(failure({Error::Taken, Tr::tr("A claim %1 already exists, and %2. Give the new one another name.")
                                            .arg(nameIn(object), difference)}));
        } else {
            m_found.reused.append(object);
            if (isLeftOver && m_found.holdsJobs && !canBeHeld(object))
                m_found.leftOvers.append(object);
            m_found.notes.append(
                isClaim ? Tr::tr("The claim %1 already exists as described, and is reused.").arg(nameIn(object))
                        : Tr::tr("The %1 %2 is kept from an earlier attempt.").arg(kindIn(object), nameIn(object)));
            done(m_found.reused.size() < m_manifests.objects.size() || isClaim ? Result<void>() : failure(refusal));
        }
    });
}

} // namespace gpuperch::k8s
