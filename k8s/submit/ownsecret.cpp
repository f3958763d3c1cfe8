#include "k8s/submit/ownsecret.h"

#include "k8s/api/apiclient.h"
#include "k8s/api/objects.h"
#include "k8s/api/resource.h"
#include "k8s/kinds/podsets.h"
#include "k8s/submit/podvolumes.h"
#include "models/submit/secrets.h"

#include <QRegularExpression>

namespace gpuperch::k8s {
namespace {

constexpr auto variableKeyPrefix = "variable."_L1;

bool isOwnedByAJob(const QString &secret, const QString &key)
{
    static const QRegularExpression loginKey(uR"(\Avolume-\d+-(user|password)\z)"_s);
    return secret.endsWith(credentialsName({})) && (key.startsWith(variableKeyPrefix) || key.contains(loginKey));
}

Error lackOfValue(const BorrowedValue &value, const Result<Reply> &reply)
{
    if (!reply && reply.error().kind != Error::Forbidden && reply.error().kind != Error::NotFound)
        return reply.error();
    const bool isVariable = value.key.startsWith(variableKeyPrefix);
    const QString what = isVariable ? value.variable : Tr::tr("A volume's login");
    const QString fix = isVariable ? Tr::tr("Give it again, as with -e %1=VALUE.").arg(value.variable)
                                   : Tr::tr("Submit a new job with that login.");
    const QString cause =
        !reply && reply.error().kind == Error::Forbidden
            ? Tr::tr("%1 is in the Secret %2, which you may not read. %3 Or ask an admin for get on secrets.")
            : Tr::tr("%1 was in the Secret %2, which went with its job. %3");
    return {
        Error::Refused, cause.arg(what, value.secret, fix), {}, 0, isVariable ? Field::SecretEnvironment : Field::None};
}

} // namespace

OwnSecret::OwnSecret(const JobSpec &spec)
    : m_name(credentialsName(spec.name)), m_given(spec.environment), m_values(loginsOf(spec))
{
}

void OwnSecret::seal(QJsonObject &workload)
{
    editTemplates(workload, [this](QJsonObject &pod) {
        for (const char *list : {"spec.containers", "spec.initContainers"}) {
            QJsonArray containers;
            for (QJsonObject container : objectsAt(pod, list)) {
                QJsonArray variables;
                std::ranges::transform(objectsAt(container, "env"), std::back_inserter(variables),
                                       std::bind_front(&OwnSecret::sealed, this));
                if (!variables.isEmpty())
                    container["env"_L1] = variables;
                containers.append(container);
            }
            if (!containers.isEmpty())
                setAt(pod, list, containers);
        }
    });
}

QJsonObject OwnSecret::sealed(const QJsonObject &variable)
{
    Variable plain{textAt(variable, "name"), textAt(variable, "value").replace("$$"_L1, "$"_L1)};
    const QString secret = textAt(variable, "valueFrom.secretKeyRef.name");
    const QString key = textAt(variable, "valueFrom.secretKeyRef.key");
    const bool isBorrowed = isOwnedByAJob(secret, key) && !(secret == m_name && m_values.contains(key));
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
    for (const QString &existing : m_values.keys()) {
        if (existing.startsWith(stem) && m_values.value(existing) == plain.value)
            return secretVariable(plain.name, m_name, existing);
    }
    const QString ownKey = freeKey(stem);
    m_values.insert(ownKey, plain.value);
    return secretVariable(plain.name, m_name, ownKey);
}

QString OwnSecret::freeKey(const QString &stem) const
{
    QString key = stem;
    for (int number = 2; m_values.contains(key) || std::ranges::count(m_borrowed, key, &BorrowedValue::ownKey) > 0;
         ++number)
        key = stem + u'.' + QString::number(number);
    return key;
}

QJsonObject OwnSecret::objectFor(const QJsonObject &job) const
{
    if (m_values.isEmpty() && m_borrowed.isEmpty())
        return {};
    QJsonObject secret = resource::secrets.object({{u"metadata"_s, dependentMetadata(job, m_name)}});
    mergeAt(secret, "stringData", m_values);
    for (const BorrowedValue &value : m_borrowed)
        mergeAt(secret, "data", {{value.ownKey, QString()}});
    return secret;
}

void fetchBorrowed(ApiClient &client, const QString &nameSpace, const QList<BorrowedValue> &values, QObject *owner,
                   const Callback<QJsonObject> &done)
{
    QStringList paths;
    for (const BorrowedValue &value : values)
        paths.append(resource::secrets.path(nameSpace, value.secret));
    client.getAll(paths, owner, [=](const QList<Result<Reply>> &replies) {
        QJsonObject data;
        for (qsizetype index = 0; index < values.size(); ++index) {
            const QJsonValue value = objectAt(objectIn(replies[index]), "data").value(values[index].key);
            if (!value.isString()) {
                done(failure(lackOfValue(values[index], replies[index])));
                return;
            }
            data.insert(values[index].ownKey, value);
        }
        done(data);
    });
}

} // namespace gpuperch::k8s
