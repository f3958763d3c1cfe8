#pragma once

#include <QString>

namespace gpuperch::k8s {

/// Whether sockets to the pod are opened before a local connection needs them.
enum class SpareSocketPolicy { None, Spares };

/// A port in one pod, whose uid tells it from a later pod of that name. A default-constructed one means no pod.
struct PodPort
{
    QString nameSpace;
    QString name;
    QString uid;
    quint16 port = 0;
    SpareSocketPolicy sparePolicy = SpareSocketPolicy::Spares;

    bool operator==(const PodPort &) const = default;
};

} // namespace gpuperch::k8s
