#include "k8s/submit/safeguards.h"

#include "k8s/api/objects.h"
#include "k8s/copies/original.h"
#include "k8s/kinds/discovery.h"
#include "k8s/kinds/podsets.h"
#include "k8s/labels.h"
#include "k8s/submit/failurepolicy.h"
#include "k8s/submit/parameterservers.h"
#include "k8s/submit/podscript.h"
#include "models/shellwords.h"
#include "models/text.h"

namespace gpuperch::k8s {
namespace {

void relayStopSignal(QJsonObject &pod)
{
    const QJsonObject relay{
        {u"exec"_s, QJsonObject{{u"command"_s, QJsonArray::fromStringList(podScript({"relay-stop"_L1}))}}}};
    QJsonObject container = mainContainerIn(pod);
    const QStringList words = container.value("command"_L1).toVariant().toStringList();
    const bool isWrapped = std::ranges::any_of(words, [](const QString &word) { return word.startsWith(stopTrap); });
    const QJsonValue hook = valueAt(container, "lifecycle.preStop");
    if (isWrapped && hook.isUndefined() && !valueAt(pod, "spec.hostPID").toBool())
        setAt(container, "lifecycle.preStop", relay);
    else if (!isWrapped && hook == relay)
        setAt(container, "lifecycle.preStop", QJsonValue::Undefined);
    setMainContainer(pod, container);
}

} // namespace

void addSafeguards(QJsonObject &workload, const JobSpec &spec)
{
    editTemplates(workload, relayStopSignal);
    if (servedKindOf(workload).kind != &jobKind()
        || labelOf(workload, "app.kubernetes.io/managed-by"_L1) != u"gpuperch")
        return;
    if (spec.type == JobType::Training && valueAt(workload, "spec.podFailurePolicy").isObject())
        mergeAt(workload, "spec", failurePolicyOf(spec));
    wireParameterServers(workload, spec);
    if (spec.type == JobType::Training || labelOf(workload, label::role) == u"ps")
        tolerateEvictions(workload);
}

} // namespace gpuperch::k8s
