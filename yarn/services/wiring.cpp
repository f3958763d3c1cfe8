#include "yarn/services/wiring.h"

#include "base/text.h"
#include "yarn/services/service.h"

namespace gpuperch::yarn {

namespace {

// Written out, since the task's index is a number only once YARN has filled it in. No two closing braces may touch,
// or the NodeManager deletes them.
QString tensorFlowConfigOf(const Service &service, const JobSpec &spec)
{
    QStringList roles;
    for (const QString &role : rolesIn(service)) {
        QStringList hosts;
        for (int index = 0; index < service.countOf(role); ++index)
            hosts.append(uR"("%1:8000")"_s.arg(hostOf(role, index, spec)));
        if (role != u"evaluator")
            roles.append(uR"("%1":[%2])"_s.arg(role, hosts.join(u',')));
    }
    return uR"({"cluster":{%1},"task":{"type":"${COMPONENT_NAME}","index":${COMPONENT_ID} },"environment":"cloud"})"_s
        .arg(roles.join(u','))
        .replace(u'"', uR"(\")"_s);
}

void wirePyTorch(Service &service, const JobSpec &spec)
{
    const int masters = service.countOf(u"master"_s);
    service.setVariable(u"MASTER_ADDR"_s, hostOf(service.leader(), 0, spec));
    service.setVariable(u"MASTER_PORT"_s, u"8000"_s);
    service.setVariable(u"WORLD_SIZE"_s, QString::number(masters + service.countOf(u"worker"_s)));
    for (const QString &role : rolesIn(service)) {
        service.setIn(role, {u"configuration"_s, u"env"_s, u"RANK"_s},
                      u"$((${COMPONENT_ID} + %1))"_s.arg(role == u"master" ? 0 : masters));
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
    service.setVariable(u"TF_CONFIG"_s, tensorFlowConfigOf(service, spec));
    if (spec.framework == Framework::PyTorch)
        wirePyTorch(service, spec);
}

} // namespace gpuperch::yarn
