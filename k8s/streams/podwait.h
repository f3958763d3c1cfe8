#pragma once

#include "k8s/cache/cache.h"
#include "k8s/rows/jobrow.h"
#include "k8s/streams/podprocess.h"
#include "models/domain/cluster.h"

namespace gpuperch::k8s {

/// Gives a container of one of the job's running pods: by default, the main one of the first. Waits through a full
/// cluster for ever, but gives up on any other obstacle that has lasted a minute.
void waitForPod(Cache &cache, const JobRef &job, QObject *owner, const PodAccess::WaitHandler &onWait,
                const Callback<PodContainer> &done, const QString &replica = {}, const QString &container = {});

/// Those with this name or title; an error names the choices.
[[nodiscard]] Result<Pods> podsCalled(const QString &replica, const Pods &pods);
/// The main one if `name` is empty; likewise.
[[nodiscard]] Result<Container> containerCalled(const QString &name, const PodRecord &pod);

} // namespace gpuperch::k8s
