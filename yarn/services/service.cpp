#include "yarn/services/service.h"

#include "yarn/api/replies.h"
#include "yarn/services/escaping.h"

#include <QRegularExpression>

namespace gpuperch::yarn {

namespace {

constexpr quint16 usualBoardPort = 6006;

QString componentNameOf(const Json &component)
{
    return textAt(component, "name");
}

void setBelow(Json &object, const QStringList &path, const Json &value)
{
    if (path.size() == 1) {
        setMember(object, path.first(), value);
    } else if (!value.is_null() || hasMember(object, path.first())) {
        Json inner = asObject(memberOf(object, path.first()));
        setBelow(inner, path.sliced(1), value);
        setMember(object, path.first(), inner);
    }
}

QString flagIn(const Json &component, QLatin1StringView flag)
{
    return QRegularExpression(flag + uR"([ =]+['"]?([^\s'"]+))"_s)
        .match(textAt(component, "launch_command"))
        .captured(1);
}

} // namespace

Service::Service(Json json) : m_json(std::move(json)), m_components(objectsIn(takeMember(m_json, "components"))) {}

Json Service::json() const
{
    JsonArray components;
    std::ranges::copy(m_components, std::back_inserter(components));
    Json whole = m_json;
    whole["components"] = components;
    return whole;
}

void Service::set(const QStringList &path, const Json &value)
{
    setBelow(m_json, path, value);
}

QStringList Service::componentNames() const
{
    QStringList names;
    std::ranges::transform(m_components, std::back_inserter(names), componentNameOf);
    return names;
}

Json Service::component(const QString &name) const
{
    return m_components.value(componentNames().indexOf(name));
}

int Service::countOf(const QString &name) const
{
    return static_cast<int>(
        std::clamp<qint64>(numberIn(valueAt(component(name), "number_of_containers")), 0, 1'000'000));
}

void Service::setIn(const QString &name, const QStringList &path, const Json &value)
{
    if (!has(name))
        m_components.append(Json{{"name", name}});
    setBelow(m_components[componentNames().indexOf(name)], path, value);
}

void Service::removeComponent(const QString &name)
{
    m_components.removeIf([&name](const Json &each) { return componentNameOf(each) == name; });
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
    return asText(memberOf(valueAt(component(leader()), "configuration.env"), name),
                  asText(memberOf(valueAt(at("configuration"_L1), "env"), name)));
}

void Service::setVariable(const QString &name, const QString &value)
{
    const QStringList path{u"configuration"_s, u"env"_s, name};
    set(path, value);
    for (Json &each : m_components)
        setBelow(each, path, Json());
}

QString Service::imageOf(const QString &name) const
{
    return asText(valueAt(component(name), "artifact.id"), textAt(at("artifact"_L1), "id"));
}

double Service::gpuCount() const
{
    double gpus = 0;
    for (const Json &each : m_components)
        gpus +=
            static_cast<double>(numberIn(valueAt(memberOf(valueAt(each, "resource.additional"), gpuResource), "value")))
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
    return asText(memberOf(valueAt(at("configuration"_L1), "properties"), name));
}

} // namespace gpuperch::yarn
