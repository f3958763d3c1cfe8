#pragma once

#include "models/domain/jobspec.h"

namespace gpuperch::yarn {

class Service;

/// The components that have a part in distributed training.
[[nodiscard]] QStringList rolesIn(const Service &service);

/// The name that Registry DNS gives a component's container. YARN fills in what the spec leaves open.
[[nodiscard]] QString hostOf(const QString &component, int index, const JobSpec &spec);

/// Gives the containers the variables by which they find each other.
void wire(Service &service, const JobSpec &spec);

} // namespace gpuperch::yarn
