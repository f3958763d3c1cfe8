#include "k8s/submit/hold.h"

#include "k8s/api/objects.h"
#include "k8s/kinds/discovery.h"
#include "k8s/labels.h"
#include "k8s/submit/manifests.h"

namespace gpuperch::k8s {
namespace {

constexpr auto kueueLabel = "kueue.x-k8s.io/queue-name"_L1;

} // namespace

bool canBeHeld(const QJsonObject &object)
{
    // KubeRay fails a suspended RayJob unless that also asks to be shut down when it ends.
    const WorkloadKind *kind = isJobRow(object) ? servedKindOf(object).kind : nullptr;
    return kind && kind->suspendPath && std::string_view(kind->suspendPath).starts_with("spec.")
           && kindIn(object) != u"RayJob";
}

QJsonObject held(QJsonObject job, const QString &request)
{
    const WorkloadKind *kind = servedKindOf(job).kind;
    QJsonObject labels = objectAt(job, "metadata.labels");
    // The server would have done this for a Job with no labels.
    if (labels.isEmpty() && kind == &jobKind())
        labels = objectAt(job, "spec.template.metadata.labels");
    labels.remove(kueueLabel);
    labels[label::incomplete] = request;
    setAt(job, "metadata.labels", labels);
    setAt(job, kind->suspendPath, true);
    return job;
}

QJsonObject releaseOf(const QJsonObject &job, const QJsonObject &admitted)
{
    const char *suspension = servedKindOf(job).kind->suspendPath;
    const QJsonObject &wanted = admitted.isEmpty() ? job : admitted;
    const QString queue = labelOf(wanted, kueueLabel);
    QJsonObject patch;
    mergeAt(patch, "metadata.labels", {{label::incomplete, QJsonValue()}});
    // Only Kueue may start a job that is in one of its queues.
    if (!queue.isEmpty())
        mergeAt(patch, "metadata.labels", {{kueueLabel, queue}});
    if (queue.isEmpty() || !valueAt(wanted, suspension).toBool())
        setAt(patch, suspension, valueAt(wanted, suspension).isBool() ? valueAt(wanted, suspension) : QJsonValue());
    return patch;
}

QString requestOf(const QJsonObject &object)
{
    return annotationOf(object, annotation::submission).section(u'.', 0, -2);
}

} // namespace gpuperch::k8s
