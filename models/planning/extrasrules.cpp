#include "models/planning/extrasrules.h"

#include "base/text.h"
#include "models/domain/names.h"
#include "models/domain/optionlist.h"

#include <QRegularExpression>

namespace gpuperch {

Problems checkExtras(const JobSpec &spec)
{
    const Extras &extras = spec.extras;
    Problems problems;
    const auto add = [&problems](const QString &flag, const QString &message) {
        problems.append({Field::Extras, flag + ": "_L1 + message});
    };
    if (extras == Extras())
        return problems;

    for (const ExtraFlag &flag : extraFlags) {
        for (const QString &value : flag.valuesIn(extras)) {
            if (!value.isEmpty() && flag.accepts && !flag.accepts(value))
                add("--"_L1 + flag.name(),
                    Tr::tr("“%1” is not possible. Write it like %2.").arg(oneLine(value, 80), Tr::tr(flag.example)));
        }
    }
    for (const QString &text : extras.tolerations) {
        if (const Result<Toleration> toleration = parseToleration(text); !toleration)
            add("--toleration"_L1, toleration.error().message);
    }

    const bool asksForGpus = spec.gpuCount() > 0 || spec.gpuFraction() > 0;
    if (int{asksForGpus} + int{!extras.gpuMemory.isEmpty()} + int{!extras.migProfile.isEmpty()} > 1)
        add("--gpu, --gpu-memory, --mig-profile"_L1, Tr::tr("Give only one of them."));
    for (const auto &[name, isGiven] :
         {std::pair{"nvidia.com/gpu="_L1, asksForGpus}, {"cpu="_L1, true}, {"memory="_L1, true}}) {
        const auto isIt = [prefix = name](const QString &resource) { return resource.startsWith(prefix); };
        if (isGiven && std::ranges::any_of(extras.resources, isIt))
            add("--extended-resource"_L1, Tr::tr("%1 has a flag of its own. Use only that.").arg(name.chopped(1)));
    }
    if (extras.allowsEscalation && extras.preventsEscalation)
        add("--allow-privilege-escalation"_L1, Tr::tr("It contradicts --prevent-privilege-escalation. Keep one."));
    if (extras.isPreemptible && spec.type != JobType::Interactive)
        add("--preemptible"_L1,
            Tr::tr("It needs --interactive, since a training job can always be interrupted (preempted)."));
    return problems;
}

} // namespace gpuperch
