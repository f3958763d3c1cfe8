#pragma once

#include "models/domain/jobspec.h"

namespace gpuperch::yarn {

class Service;

/// Returns the components that take part in distributed training.
[[nodiscard]] QStringList rolesIn(const Service &service);

/// Returns the Registry DNS name of a component's container. YARN fills in what the spec leaves open.
[[nodiscard]] QString hostOf(const QString &component, int index, const JobSpec &spec);

/// Sets the environment variables by which the containers find each other.
void wire(Service &service, const JobSpec &spec);

/// Returns whether the containers share their node's ports, as plain commands do, and Docker's by YARN's default.
[[nodiscard]] bool sharesNodePorts(const Service &service);

} // namespace gpuperch::yarn
