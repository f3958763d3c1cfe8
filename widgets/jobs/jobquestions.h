#pragma once

#include "models/domain/job.h"

// The wording of the questions that come before jobs are stopped.
namespace gpuperch {

class Workspace;

/// Returns the jobs by their context.
[[nodiscard]] QMap<QString, QList<JobPtr>> byCluster(const QList<JobPtr> &jobs);
/// Returns a question's first paragraph, such as "Delete train on east?". It says whose the jobs are, unless all
/// are the user's own in the listed namespace.
[[nodiscard]] QString askingAbout(const QString &verb, const QList<JobPtr> &jobs, const Workspace &workspace);
/// Returns a sentence, with a space in front, on the GPUs that stopping the jobs frees. It is empty if they hold none.
[[nodiscard]] QString freedBy(const QList<JobPtr> &jobs);

} // namespace gpuperch
