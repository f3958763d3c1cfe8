#include "models/domain/jobspec.h"

#include "base/quantity.h"
#include "base/text.h"

namespace gpuperch {

qint64 JobSpec::gpuCount() const
{
    return Quantity::parse(gpus).value_or(Quantity()).thousandths / 1000;
}

QString JobSpec::gpuResourceName() const
{
    return extras.gpuResource.isEmpty() ? u"nvidia.com/gpu"_s : extras.gpuResource;
}

double JobSpec::gpuFraction() const
{
    const Quantity amount = Quantity::parse(gpus).value_or(Quantity());
    return gpuCount() == 0 ? std::max(amount.toDouble(), 0.0) : 0;
}

int JobSpec::podCount() const
{
    int replicas = 0;
    for (const Role &role : roles)
        replicas += role.replicas;
    return std::max({replicas, extras.parallelism.toInt(), 1});
}

int JobSpec::replicasOf(const QString &role) const
{
    const auto found = std::ranges::find(roles, role, &Role::name);
    return found == roles.end() ? 0 : found->replicas;
}

void JobSpec::setReplicas(const QString &role, int count)
{
    if (const auto found = std::ranges::find(roles, role, &Role::name); found != roles.end())
        found->replicas = count;
    else
        roles.insert(std::ranges::upper_bound(std::as_const(roles), role, {}, &Role::name),
                     {.name = role, .replicas = count, .gpus = role == u"ps" ? u"0"_s : QString()});
    roles.removeIf([](const Role &each) { return each.replicas == 0; });
}

JobSpec JobSpec::forRole(const Role &role) const
{
    JobSpec spec = *this;
    spec.roles.clear();
    const auto takeOwn = [](QString &shared, const QString &own) { shared = own.isEmpty() ? shared : own; };
    takeOwn(spec.image, role.image);
    takeOwn(spec.gpus, role.gpus);
    takeOwn(spec.cpu, role.cpu);
    takeOwn(spec.memory, role.memory);
    spec.extras.resources += role.resources;
    if (!role.command.isEmpty()) {
        spec.words = role.command;
        spec.replacesEntrypoint = true;
    }
    for (const Variable &variable : role.environment) {
        if (std::ranges::find(environment, variable.name, &Variable::name) == environment.end())
            spec.environment.append(variable);
    }
    return spec;
}

QString JobSpec::claimName(qsizetype index) const
{
    const Volume &volume = volumes[index];
    if (volume.kind == Volume::NewClaim && volume.source.isEmpty())
        return u"pvc-%1-%2"_s.arg(name, QString::number(index));
    return volume.source;
}

} // namespace gpuperch
