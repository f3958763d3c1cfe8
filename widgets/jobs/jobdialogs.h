#pragma once

#include "models/domain/cluster.h"

class QWidget;

namespace gpuperch {

class ShownCluster;
class Workspace;
struct SubmitLine;

// askToRunAgain() and askToSaveTemplate() need a cluster with a submitter.

/// `onSubmitted` runs for each copy. If a sole job's copy raises a question about its output, the dialog closes and
/// `onQuestion` gets the copy, for the wizard to ask.
void askToRunAgain(const ShownCluster &home, bool namesCluster, const QList<JobPtr> &jobs, QWidget *parent,
                   const std::function<void(const SubmitResult &)> &onSubmitted,
                   const std::function<void(const SubmitLine &)> &onQuestion);
void askToSaveTemplate(const std::shared_ptr<Cluster> &cluster, const JobRef &job, QWidget *parent);
/// Finds the folder on this computer that a run's code was taken from, and asks for it if that is not known.
void findCodeFolder(const Job &run, QWidget *parent, const std::function<void(const Code &)> &onFound);
/// The first time, it asks before it adds a line to the user's OpenSSH configuration.
void openInVsCode(const Workspace &workspace, const Job &job, QWidget *parent,
                  const std::function<void(const Error &)> &onFailure);
void askForPort(const Job &job, QWidget *parent, const std::function<void(quint16)> &onChosen);

} // namespace gpuperch
