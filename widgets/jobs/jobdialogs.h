#pragma once

#include "models/cluster.h"

class QWidget;

namespace gpuperch {

class Workspace;

// The first two need a cluster with a submitter.

/// `onSubmitted` runs for each copy.
void askToRunAgain(const Workspace &workspace, const QList<JobPtr> &jobs, QWidget *parent,
                   const std::function<void(const Receipt &)> &onSubmitted);
void askToSaveTemplate(const std::shared_ptr<Cluster> &cluster, const JobRef &job, QWidget *parent);
void askForPort(const Job &job, QWidget *parent, const std::function<void(quint16)> &onChosen);

} // namespace gpuperch
