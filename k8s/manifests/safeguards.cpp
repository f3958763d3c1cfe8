#include "k8s/manifests/safeguards.h"

#include "base/shellwords.h"
#include "base/text.h"
#include "k8s/manifests/failurepolicy.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/parameterservers.h"
#include "k8s/manifests/podscript.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"

namespace gpuperch::k8s {
namespace {

// A run's own script relays the signal.
void relayStopSignal(bool isRun, Json &pod)
{
    const Json relay{{"exec", Json{{"command", jsonArrayOf(podScript({"signals"_L1, "relay-stop"_L1}))}}}};
    Json container = mainContainerIn(pod);
    const QStringList words = asTexts(valueAt(container, "command"));
    const bool isWrapped =
        !isRun && std::ranges::any_of(words, [](const QString &word) { return word.startsWith(stopTrap); });
    const Json hook = valueAt(container, "lifecycle.preStop");
    if (isWrapped && hook.is_null() && !asBool(valueAt(pod, "spec.hostPID")))
        setAt(container, "lifecycle.preStop", relay);
    else if (!isWrapped && hook == relay)
        removeAt(container, "lifecycle.preStop");
    setMainContainer(pod, container);
}

} // namespace

void addSafeguards(Json &workload, const JobSpec &spec)
{
    editTemplates(workload, std::bind_front(relayStopSignal, spec.isRun()));
    if (servedKindOf(workload).kind != &jobKind() || !isMadeByGpuperch(workload))
        return;
    if (spec.type == JobType::Training && valueAt(workload, "spec.podFailurePolicy").is_object())
        mergeAt(workload, "spec", failurePolicyOf(spec));
    wireParameterServers(workload, spec);
    if (spec.type == JobType::Training || labelOf(workload, label::role) == u"ps")
        tolerateEvictions(workload);
}

} // namespace gpuperch::k8s
