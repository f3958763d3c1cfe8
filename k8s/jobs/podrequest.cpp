#include "k8s/jobs/podrequest.h"

#include "models/quantity.h"

namespace gpuperch::k8s {
namespace {

// A device's request must equal its limit, and a template may give only the limit.
double containerGpus(const JsonView &container)
{
    double gpus = 0;
    for (const auto &[name, amount] : container["resources"]["limits"].fields()) {
        if (isGpuResource(name))
            gpus += Quantity::parse(amount.string()).value_or(Quantity()).toDouble();
    }
    return gpus;
}

} // namespace

bool isGpuResource(std::string_view name)
{
    return name.ends_with(".com/gpu") || name == "gpu.intel.com/i915" || name == "gpu.intel.com/xe";
}

double gpusOf(const JsonView &podSpec)
{
    double staying = 0;
    double peakOfInit = 0;
    for (const JsonView &container : podSpec["initContainers"].items()) {
        if (container["restartPolicy"].utf8() == "Always")
            staying += containerGpus(container);
        else
            peakOfInit = std::max(peakOfInit, staying + containerGpus(container));
    }
    for (const JsonView &container : podSpec["containers"].items())
        staying += containerGpus(container);
    return std::max(staying, peakOfInit);
}

} // namespace gpuperch::k8s
