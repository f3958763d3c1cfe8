#pragma once

#include "models/domain/cluster.h"

class QWidget;

namespace gpuperch {

/// `cluster` must have a submitter and claim control.
void askForNewClaim(const std::shared_ptr<Cluster> &cluster, const QString &nameSpace, const QString &claimName,
                    QWidget *parent);

} // namespace gpuperch
