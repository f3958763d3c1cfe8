#include "k8s/manifests/ownsecret.h"

#include "k8s/api/resource.h"
#include "k8s/manifests/podvolumes.h"
#include "k8s/manifests/runwiring.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "models/formats/runs/runrecord.h"
#include "models/rules/input/secrets.h"

#include <QRegularExpression>

namespace gpuperch::k8s {
namespace {

bool isOwnedByAJob(const QString &secret, const QString &key)
{
    static const QRegularExpression loginKey(uR"(\Avolume-\d+-(user|password)\z)"_s);
    return secret.endsWith(credentialsName({})) && (key.startsWith(variableKeyPrefix) || key.contains(loginKey));
}

} // namespace

OwnSecret::OwnSecret(const JobSpec &spec, const ClusterFacts &facts)
    : m_name(credentialsName(spec.name)), m_given(spec.environment), m_values(loginsOf(spec))
{
    if (!spec.isRun())
        return;
    m_values[jsonKey(runDescriptionKey)] = runDescriptionOf(spec, facts.user);
    if (spec.code.folder.isEmpty() && spec.origin)
        m_borrowed.append({credentialsName(spec.origin->name), runCodeKey, runCodeKey});
    else
        m_values[jsonKey(runCodeKey)] = spec.code.patch;
}

void OwnSecret::seal(Json &workload)
{
    editTemplates(workload, [this](Json &pod) {
        for (const char *list : {"spec.containers", "spec.initContainers"}) {
            JsonArray containers;
            for (Json container : objectsAt(pod, list)) {
                JsonArray variables;
                std::ranges::transform(objectsAt(container, "env"), std::back_inserter(variables),
                                       std::bind_front(&OwnSecret::sealed, this));
                if (!variables.empty())
                    container["env"] = variables;
                containers.push_back(container);
            }
            if (!containers.empty())
                setAt(pod, list, containers);
        }
    });
}

Json OwnSecret::sealed(const Json &variable)
{
    Variable plain{textAt(variable, "name"), textAt(variable, "value").replace("$$"_L1, "$"_L1)};
    const QString secret = textAt(variable, "valueFrom.secretKeyRef.name");
    const QString key = textAt(variable, "valueFrom.secretKeyRef.key");
    const bool isBorrowed = isOwnedByAJob(secret, key) && !(secret == m_name && hasMember(m_values, key));
    // What the user gives again serves every container that had it.
    if (const auto given = std::ranges::find(m_given, plain.name, &Variable::name);
        given != m_given.end() && (isBorrowed || isWithheld(plain))) {
        plain = *given;
    } else if (isBorrowed) {
        const auto known = std::ranges::find_if(
            m_borrowed, [&](const BorrowedValue &each) { return each.key == key && each.secret == secret; });
        return secretVariable(
            plain.name, m_name,
            known != m_borrowed.end()
                ? known->ownKey
                : m_borrowed.emplace_back(BorrowedValue{secret, key, freeKey(key), plain.name}).ownKey);
    } else if (!isSecret(plain)) {
        return variable;
    }

    if (isWithheld(plain))
        m_problems.append({Field::Environment, withheldMessage(plain.name)});
    // Roles may have different values under one name.
    static const QRegularExpression unfit(uR"([^\w.-])"_s);
    const QString stem = variableKeyPrefix + QString(plain.name).replace(unfit, u"_"_s);
    for (const QString &existing : keysOf(m_values)) {
        if (existing.startsWith(stem) && memberOf(m_values, existing) == plain.value)
            return secretVariable(plain.name, m_name, existing);
    }
    const QString ownKey = freeKey(stem);
    m_values[jsonKey(ownKey)] = plain.value;
    return secretVariable(plain.name, m_name, ownKey);
}

QString OwnSecret::freeKey(const QString &stem) const
{
    QString key = stem;
    for (int number = 2; hasMember(m_values, key) || std::ranges::count(m_borrowed, key, &BorrowedValue::ownKey) > 0;
         ++number)
        key = stem + u'.' + QString::number(number);
    return key;
}

Json OwnSecret::objectFor(const Json &job) const
{
    if (m_values.empty() && m_borrowed.isEmpty())
        return Json::object();
    Json secret = resource::secrets.object({{"metadata", dependentMetadata(job, m_name)}});
    mergeAt(secret, "stringData", m_values);
    for (const BorrowedValue &value : m_borrowed)
        mergeAt(secret, "data", {{value.ownKey, QString()}});
    return secret;
}

} // namespace gpuperch::k8s
