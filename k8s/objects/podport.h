#pragma once

#include <QString>

namespace gpuperch::k8s {

/// Whether ways to the pod are opened before a local connection needs them.
enum class Readiness { None, Spares };

/// One incarnation of a pod, and a port in it. Default-constructed, it is nowhere.
struct PodPort
{
    QString nameSpace;
    QString name;
    QString uid;
    quint16 port = 0;
    Readiness readiness = Readiness::Spares;

    bool operator==(const PodPort &) const = default;
};

} // namespace gpuperch::k8s
