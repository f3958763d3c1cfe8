#include "k8s/manifests/hold.h"

#include "k8s/manifests/manifests.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"

namespace gpuperch::k8s {

bool canBeHeld(const Json &object)
{
    // KubeRay fails a suspended RayJob unless that also asks to be shut down when it ends.
    const WorkloadKind *kind = isJobRow(object) ? servedKindOf(object).kind : nullptr;
    return kind && kind->suspendPath && std::string_view(kind->suspendPath).starts_with("spec.")
           && kindIn(object) != u"RayJob";
}

Json held(Json job, const QString &request, const Json &admitted)
{
    const WorkloadKind *kind = servedKindOf(job).kind;
    Json labels = objectAt(job, "metadata.labels");
    // The server would have done this for a Job with no labels.
    if (labels.empty() && kind == &jobKind())
        labels = objectAt(job, "spec.template.metadata.labels");
    // With no label at all, Kueue would put it in the namespace's default queue, and start it.
    if (hasMember(labels, label::kueueQueue) || !labelOf(admitted, label::kueueQueue).isEmpty())
        setMember(labels, label::kueueQueue, label::heldQueue);
    labels[jsonKey(label::incomplete)] = request;
    setAt(job, "metadata.labels", labels);
    setAt(job, kind->suspendPath, true);
    return job;
}

Json releaseOf(const Json &job, const Json &admitted)
{
    const char *suspension = servedKindOf(job).kind->suspendPath;
    const Json &wanted = admitted.empty() ? job : admitted;
    const QString queue = labelOf(wanted, label::kueueQueue);
    Json patch = Json::object();
    mergeAt(patch, "metadata.labels", {{label::incomplete, Json()}});
    // Only Kueue may start a job that is in one of its queues.
    if (!queue.isEmpty())
        mergeAt(patch, "metadata.labels", {{label::kueueQueue, queue}});
    if (queue.isEmpty() || !asBool(valueAt(wanted, suspension)))
        setInPatch(patch, suspension, valueAt(wanted, suspension).is_boolean() ? valueAt(wanted, suspension) : Json());
    return patch;
}

QString requestOf(const Json &object)
{
    return annotationOf(object, annotation::submission).section(u'.', 0, -2);
}

} // namespace gpuperch::k8s
