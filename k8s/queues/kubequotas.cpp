#include "k8s/queues/kubequotas.h"

#include "k8s/access/kubeaccessreview.h"
#include "k8s/api/apiclient.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/queuerecords.h"
#include "k8s/queues/queuekinds.h"
#include "k8s/queues/quotapatch.h"

#include <QDateTime>
#include <QTimer>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr int quotaPatchAttempts = 10;
constexpr int enforcementLooks = 40;

} // namespace

void KubeQuotas::fetchDenial(const GpuLimit &limit, QObject *owner, Callback<QString> done)
{
    const QList<Permission> needs =
        limit.kind == Queue::Quota ? permissionsOn(limit.exists ? "get patch" : "get create", "", "resourcequotas")
        : limit.kind == Queue::Kai ? permissionsOn("get patch", kaiGroup.data(), "queues")
                                   : permissionsOn("get patch", kueueGroup.data(), "clusterqueues");
    QList<AccessQuestion> questions;
    for (const Permission &need : needs)
        questions.append({need, limit.nameSpace});
    findDenied(m_client, questions, owner, [done](const Result<QList<AccessQuestion>> &denied) {
        done(denied.map([](const QList<AccessQuestion> &noes) {
            QList<Permission> lacking;
            std::ranges::transform(noes, std::back_inserter(lacking), &AccessQuestion::need);
            return noes.isEmpty() ? QString() : Tr::tr("Not permitted. Ask an admin for %1.").arg(textOf(lacking));
        }));
    });
}

void KubeQuotas::setGpus(const GpuLimit &limit, qint64 gpus, QObject *owner, Callback<void> done)
{
    if (limit.kind == Queue::Quota) {
        const auto thenAwait = [=, this](const Result<void> &written) {
            if (written)
                awaitEnforcement(limit, enforcementLooks, owner, done);
            else
                done(written);
        };
        if (limit.exists)
            patch(quotaResource.path(limit.nameSpace, limit.name), limit, gpus, quotaPatchAttempts, owner, thenAwait);
        else
            create(limit, gpus, owner, thenAwait);
        return;
    }
    discoverQueueKinds(m_client, owner, [=, this](const Result<QueueKinds> &kinds) {
        const QueueKinds served = kinds.value_or(QueueKinds());
        const QString path = limit.kind == Queue::Kai ? served.path(kaiGroup, "queues", {}, limit.name)
                                                      : served.path(kueueGroup, "clusterqueues", {}, limit.name);
        if (path.isEmpty())
            done(failure(kinds ? Error{Error::NotFound, Tr::tr("The cluster no longer has %1.").arg(limit.title())}
                               : kinds.error()));
        else
            patch(path, limit, gpus, quotaPatchAttempts, owner, done);
    });
}

void KubeQuotas::create(const GpuLimit &limit, qint64 gpus, QObject *owner, const Callback<void> &done)
{
    Json hard = Json::object();
    setMember(hard, QString("requests."_L1 + limit.resource), QString::number(gpus));
    Json quota = quotaResource.object({});
    setAt(quota, "metadata", ourMetadata(limit.nameSpace, limit.name));
    setAt(quota, "spec.hard", hard);
    m_client.post(quotaResource.path(limit.nameSpace), quota, owner, [=](const Result<Reply> &reply) {
        if (!reply && reply.error().kind == Error::Taken)
            done(failure(
                {Error::Taken,
                 Tr::tr("Your change was not made, because somebody else has just created %1. Look at it again before "
                        "you change it.")
                     .arg(limit.title())}));
        else
            done(reply.map([](const Reply &) {}));
    });
}

// A controller's update of the status also makes the patch conflict. Reading again tells that from a rival's change.
void KubeQuotas::patch(const QString &path, const GpuLimit &limit, qint64 gpus, int attemptsLeft, QObject *owner,
                       const Callback<void> &done)
{
    m_client.get(path, owner, [=, this](const Result<Reply> &current) {
        const Result<Json> change =
            current.and_then([&](const Reply &reply) { return quotaPatch(reply.json(), limit, gpus); });
        if (!change) {
            done(failure(change.error()));
            return;
        }
        m_client.mergePatch(path, *change, owner, [=, this](const Result<Reply> &reply) {
            if (!reply && reply.error().kind == Error::Taken && attemptsLeft > 1)
                patch(path, limit, gpus, attemptsLeft - 1, owner, done);
            else
                done(reply.map([](const Reply &) {}));
        });
    });
}

// Pods are judged by the quota's status, to which a controller copies the change a moment later. The change has been
// made whether or not that is seen.
void KubeQuotas::awaitEnforcement(const GpuLimit &limit, int attemptsLeft, QObject *owner, const Callback<void> &done)
{
    const QString path = quotaResource.path(limit.nameSpace, limit.name);
    m_client.get(path, owner, [=, this](const Result<Reply> &reply) {
        const Json quota = objectIn(reply);
        if (attemptsLeft <= 1 || valueAt(quota, "status.hard") == valueAt(quota, "spec.hard"))
            done({});
        else
            QTimer::singleShot(250ms, owner, [=, this] { awaitEnforcement(limit, attemptsLeft - 1, owner, done); });
    });
}

// Any change of a job makes its controller look at it again.
void KubeQuotas::retry(const JobRef &job, QObject *owner, Callback<void> done)
{
    fetchJob(m_client, job, owner, [=, this](const Result<Reply> &reply) {
        if (!reply) {
            done(ignoringNotFound(reply));
            return;
        }
        const Json workload = reply->json();
        const QString now = QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs);
        Json change = Json::object();
        setInPatch(change, "metadata.uid", textAt(workload, "metadata.uid"));
        setInPatch(change, "metadata.annotations", Json{{annotation::quotaRaised, now}});
        m_client.mergePatch(workloadPath(workload), change, owner, outcomeTo(done));
    });
}

} // namespace gpuperch::k8s
