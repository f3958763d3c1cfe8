#pragma once

#include "base/json.h"

#include <QStringList>

namespace gpuperch::yarn {

inline constexpr QLatin1StringView boardComponent("tensorboard");
inline constexpr QLatin1StringView mountsVariable("YARN_CONTAINER_RUNTIME_DOCKER_MOUNTS");
inline constexpr QLatin1StringView logDirVariable("TENSORBOARD_LOG_DIR");
inline constexpr QLatin1StringView networkProperty("docker.network");
// The service properties that gpuperch defines. docs/formats.md lists them.
inline constexpr QLatin1StringView sweepProperty("gpuperch.sweep");
inline constexpr QLatin1StringView sweepMarkProperty("gpuperch.sweep-mark");
inline constexpr QLatin1StringView numberedProperty("gpuperch.numbered");
inline constexpr QLatin1StringView readsProperty("gpuperch.reads");
inline constexpr QLatin1StringView wiredProperty("gpuperch.wired");
inline constexpr QLatin1StringView writesProperty("gpuperch.writes");

/// A service specification that can be read and edited. What it is not asked to change stays as it is.
/// Commands and variables are in YARN's notation: see forLaunchScript().
class Service
{
public:
    explicit Service(Json json);

    [[nodiscard]] Json json() const;
    [[nodiscard]] Json at(QLatin1StringView key) const { return memberOf(m_json, key); }
    /// Sets the value at `path`, a chain of nested keys. A null value removes the last key.
    void set(const QStringList &path, const Json &value);

    [[nodiscard]] QStringList componentNames() const;
    [[nodiscard]] bool has(const QString &name) const { return componentNames().contains(name); }
    [[nodiscard]] Json component(const QString &name) const;
    [[nodiscard]] int countOf(const QString &name) const;
    /// Sets a value in the component `name`, and adds that component if it is missing.
    void setIn(const QString &name, const QStringList &path, const Json &value);
    void removeComponent(const QString &name);
    /// Returns the name of the component whose exit marks the end of the job.
    [[nodiscard]] QString leader() const;

    [[nodiscard]] QString variable(const QString &name) const;
    /// Sets an environment variable for every component.
    void setVariable(const QString &name, const QString &value);

    [[nodiscard]] QString imageOf(const QString &name) const;
    [[nodiscard]] double gpuCount() const;
    [[nodiscard]] QString logDir() const;
    [[nodiscard]] quint16 boardPort() const;
    [[nodiscard]] QString property(QLatin1StringView name) const;

private:
    Json m_json = Json::object();
    QList<Json> m_components;
};

} // namespace gpuperch::yarn
