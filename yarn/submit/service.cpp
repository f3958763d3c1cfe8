#include "yarn/submit/service.h"

#include "yarn/api/replies.h"
#include "yarn/submit/escaping.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace gpuperch::yarn {

namespace {

constexpr quint16 usualBoardPort = 6006;

QString componentNameOf(const QJsonObject &component)
{
    return component["name"_L1].toString();
}

void setAt(QJsonObject &object, const QStringList &path, const QJsonValue &value)
{
    if (path.size() == 1) {
        object.insert(path.first(), value);
    } else if (!value.isUndefined() || object.contains(path.first())) {
        QJsonObject inner = object.value(path.first()).toObject();
        setAt(inner, path.sliced(1), value);
        object.insert(path.first(), inner);
    }
}

QString flagIn(const QJsonValue &component, QLatin1StringView flag)
{
    return QRegularExpression(flag + uR"([ =]+['"]?([^\s'"]+))"_s)
        .match(component["launch_command"_L1].toString())
        .captured(1);
}

} // namespace

Service::Service(QJsonObject json) : m_json(std::move(json)), m_components(objectsIn(m_json.take("components"_L1))) {}

QJsonObject Service::json() const
{
    QJsonArray components;
    std::ranges::copy(m_components, std::back_inserter(components));
    QJsonObject whole = m_json;
    whole.insert("components"_L1, components);
    return whole;
}

void Service::set(const QStringList &path, const QJsonValue &value)
{
    setAt(m_json, path, value);
}

QStringList Service::componentNames() const
{
    QStringList names;
    std::ranges::transform(m_components, std::back_inserter(names), componentNameOf);
    return names;
}

QJsonValue Service::component(const QString &name) const
{
    return m_components.value(componentNames().indexOf(name));
}

int Service::countOf(const QString &name) const
{
    return static_cast<int>(std::clamp<qint64>(numberIn(component(name)["number_of_containers"_L1]), 0, 1'000'000));
}

void Service::setIn(const QString &name, const QStringList &path, const QJsonValue &value)
{
    if (!has(name))
        m_components.append({{u"name"_s, name}});
    setAt(m_components[componentNames().indexOf(name)], path, value);
}

void Service::removeComponent(const QString &name)
{
    m_components.removeIf([&name](const QJsonObject &each) { return componentNameOf(each) == name; });
}

QString Service::leader() const
{
    QStringList names = componentNames();
    const QStringList first{u"chief"_s, u"master"_s, u"worker"_s};
    const QStringList last{u"evaluator"_s, u"ps"_s, boardComponent};
    std::ranges::stable_sort(names, {}, [&](const QString &name) {
        return first.contains(name) ? first.indexOf(name) : first.size() + 1 + last.indexOf(name);
    });
    return names.value(0);
}

QString Service::variable(const QString &name) const
{
    return component(leader())["configuration"_L1]["env"_L1][name].toString(
        at("configuration"_L1)["env"_L1][name].toString());
}

void Service::setVariable(const QString &name, const QString &value)
{
    const QStringList path{u"configuration"_s, u"env"_s, name};
    set(path, value);
    for (QJsonObject &each : m_components)
        setAt(each, path, QJsonValue::Undefined);
}

QString Service::imageOf(const QString &name) const
{
    return component(name)["artifact"_L1]["id"_L1].toString(at("artifact"_L1)["id"_L1].toString());
}

double Service::gpuCount() const
{
    double gpus = 0;
    for (const QJsonObject &each : m_components)
        gpus += static_cast<double>(numberIn(each["resource"_L1]["additional"_L1][gpuResource]["value"_L1]))
                * countOf(componentNameOf(each));
    return gpus;
}

QString Service::logDir() const
{
    const QString given = variable(logDirVariable);
    return given.isEmpty() ? flagIn(component(boardComponent), "--logdir"_L1) : fromLaunchScript(given);
}

quint16 Service::boardPort() const
{
    const quint16 port = flagIn(component(boardComponent), "--port"_L1).toUShort();
    return port > 0 ? port : usualBoardPort;
}

QString Service::property(QLatin1StringView name) const
{
    return at("configuration"_L1)["properties"_L1][name].toString();
}

} // namespace gpuperch::yarn
