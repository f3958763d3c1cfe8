#include "k8s/nodes/kubenodecontrol.h"

#include "k8s/access/kubeaccessreview.h"
#include "k8s/api/apiclient.h"

#include <QRegularExpression>

namespace gpuperch::k8s {

namespace {

constexpr Resource evictions{"Eviction", "policy/v1", "evictions"};

Result<QString> outcomeOfEviction(const Result<Reply> &reply)
{
    if (reply)
        return QString();
    Error error = reply.error();
    // The conflict is with the uid: the pod has gone, and another has its name.
    if (error.kind == Error::NotFound || (error.kind == Error::Taken && error.message.contains("UID"_L1)))
        return QString();
    if (const qsizetype budget = error.detail.indexOf("The disruption budget"_L1);
        error.httpStatus == 429 && budget >= 0)
        return Tr::tr("It may not be evicted yet. %1.")
            .arg(oneLine(error.detail.mid(budget), 300).remove(QRegularExpression(uR"(\.\z)"_s)));
    // The server reports two budgets for one pod as its own fault, but waiting does not help.
    if (error.message.contains("more than one PodDisruptionBudget"_L1))
        error.kind = Error::Refused;
    // Any other conflict is with another eviction under the same budget.
    return error.kind == Error::Taken ? Result<QString>(error.message) : failure(error);
}

} // namespace

void KubeNodeControl::fetchDenials(QObject *owner, Callback<NodeDenials> done)
{
    const QList<Permission> toCordon = permissionsOn("patch", "", "nodes");
    QList<AccessQuestion> questions;
    for (const Permission &need :
         toCordon + permissionsOn("list", "", "pods") + permissionsOn("create", "", "pods/eviction"))
        questions.append({need, {}});
    findDenied(m_client, questions, owner, [done, toCordon](const Result<QList<AccessQuestion>> &denied) {
        done(denied.map([&toCordon](const QList<AccessQuestion> &noes) {
            QList<Permission> lacking;
            std::ranges::transform(noes, std::back_inserter(lacking), &AccessQuestion::need);
            const QString sentence = Tr::tr("Not permitted. Ask an admin for %1, across the cluster.");
            return NodeDenials{lacking.contains(toCordon.first()) ? sentence.arg(textOf(toCordon)) : QString(),
                               lacking.isEmpty() ? QString() : sentence.arg(textOf(lacking))};
        }));
    });
}

void KubeNodeControl::setCordoned(const QString &node, bool isCordoned, QObject *owner, Callback<void> done)
{
    Json patch = Json::object();
    setInPatch(patch, "spec.unschedulable", onlyIf(isCordoned));
    m_client.mergePatch(resource::nodes.path({}, node), patch, owner, [node, done](const Result<Reply> &reply) {
        if (!reply && reply.error().kind == Error::NotFound)
            done(failure(noSuchNode(node)));
        else
            done(reply.map([](const Reply &) {}));
    });
}

void KubeNodeControl::evict(const NodePod &pod, QObject *owner, Callback<QString> done)
{
    Json eviction = evictions.object({});
    setAt(eviction, "metadata", Json{{"name", pod.name}, {"namespace", pod.nameSpace}});
    setAt(eviction, "deleteOptions.preconditions.uid", pod.uid);
    m_client.post(resource::pods.path(pod.nameSpace, pod.name) + "/eviction"_L1, eviction, owner,
                  [done](const Result<Reply> &reply) { done(outcomeOfEviction(reply)); });
}

} // namespace gpuperch::k8s
