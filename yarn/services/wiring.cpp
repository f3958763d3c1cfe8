#include "yarn/services/wiring.h"

#include "base/text.h"
#include "yarn/api/replies.h"
#include "yarn/services/service.h"

namespace gpuperch::yarn {

namespace {

// Below the ports that Linux and YARN hand out, with room for each job's tasks.
int firstPortOf(const Service &service, const JobSpec &spec)
{
    return sharesNodePorts(service) ? 20000 + qChecksum(spec.name.toUtf8()) % 600 * 16 : 8000;
}

// Written out, since the task's index is a number only once YARN has filled it in. No two closing braces may touch,
// or the NodeManager deletes them.
QString tensorFlowConfigOf(const Service &service, const JobSpec &spec)
{
    QStringList roles;
    int port = firstPortOf(service, spec);
    for (const QString &role : rolesIn(service)) {
        QStringList hosts;
        for (int index = 0; index < service.countOf(role); ++index)
            hosts.append(uR"("%1:%2")"_s.arg(hostOf(role, index, spec)).arg(sharesNodePorts(service) ? port++ : port));
        if (role != u"evaluator")
            roles.append(uR"("%1":[%2])"_s.arg(role, hosts.join(u',')));
    }
    return uR"({"cluster":{%1},"task":{"type":"${COMPONENT_NAME}","index":${COMPONENT_ID} },"environment":"cloud"})"_s
        .arg(roles.join(u','))
        .replace(u'"', uR"(\")"_s);
}

// Scripts that are started directly read the plain names, and torchrun those with PET_.
void wirePyTorch(Service &service, const JobSpec &spec)
{
    const auto isGiven = [&spec](const QString &name) {
        return std::ranges::count(spec.environment, name, &Variable::name) > 0;
    };
    const int masters = service.countOf(u"master"_s);
    const QString host = hostOf(service.leader(), 0, spec);
    const QString port = QString::number(firstPortOf(service, spec));
    const QString size = QString::number(masters + service.countOf(u"worker"_s));
    for (const auto &[name, value] : QList<Variable>{{u"MASTER_ADDR"_s, host},
                                                     {u"PET_MASTER_ADDR"_s, host},
                                                     {u"MASTER_PORT"_s, port},
                                                     {u"PET_MASTER_PORT"_s, port},
                                                     {u"WORLD_SIZE"_s, size},
                                                     {u"PET_NNODES"_s, size}}) {
        if (!isGiven(name))
            service.setVariable(name, value);
    }
    for (const QString &role : rolesIn(service)) {
        const auto setOwn = [&](const QString &name, const Json &value) {
            service.setIn(role, {u"configuration"_s, u"env"_s, name}, isGiven(name) ? Json() : value);
        };
        for (const QString &name : {u"RANK"_s, u"PET_NODE_RANK"_s})
            setOwn(name, u"$((${COMPONENT_ID} + %1))"_s.arg(role == u"master" ? 0 : masters));
        const qint64 gpus =
            numberIn(valueAt(memberOf(valueAt(service.component(role), "resource.additional"), gpuResource), "value"));
        setOwn(u"PET_NPROC_PER_NODE"_s, onlyIf(gpus > 1, QString::number(gpus)));
    }
}

} // namespace

QStringList rolesIn(const Service &service)
{
    QStringList roles{u"chief"_s, u"master"_s, u"worker"_s, u"ps"_s, u"evaluator"_s};
    roles.removeIf([&service](const QString &role) { return service.countOf(role) == 0; });
    return roles;
}

QString hostOf(const QString &component, int index, const JobSpec &spec)
{
    const HadoopOptions &options = spec.hadoop;
    return u"%1-%2.%3.%4.%5"_s.arg(component, QString::number(index), spec.name,
                                   options.user.isEmpty() ? u"${USER}"_s : options.user,
                                   options.domain.isEmpty() ? u"${DOMAIN}"_s : options.domain);
}

void wire(Service &service, const JobSpec &spec)
{
    const bool isRewired = spec.roles.isEmpty() && !service.property(wiredProperty).isEmpty();
    const bool isPyTorch =
        isRewired ? !service.variable(u"PET_MASTER_ADDR"_s).isEmpty() : spec.framework == Framework::PyTorch;
    service.setVariable(u"TF_CONFIG"_s, tensorFlowConfigOf(service, spec));
    service.set({u"configuration"_s, u"properties"_s, wiredProperty}, u"true"_s);
    if (isPyTorch)
        wirePyTorch(service, spec);
}

bool sharesNodePorts(const Service &service)
{
    const Json leader = service.component(service.leader());
    const QString network = asText(memberOf(valueAt(leader, "configuration.properties"), networkProperty),
                                   service.property(networkProperty));
    return service.imageOf(service.leader()).isEmpty() || network.isEmpty() || network == u"host";
}

} // namespace gpuperch::yarn
