#pragma once

#include "k8s/cache/cache.h"
#include "k8s/rows/jobrow.h"
#include "k8s/streams/podprocess.h"
#include "models/domain/cluster.h"

namespace gpuperch::k8s {

/// Waits for a running pod of the job and passes a container to `done`: by default, the main one of the first pod. It
/// waits for ever while the cluster is full, but gives up on any other problem that has lasted a minute.
void waitForPod(Cache &cache, const JobRef &job, QObject *owner, const WaitHandler &onWait,
                const Callback<PodContainer> &done, const QString &replica = {}, const QString &container = {});

/// Returns the pods whose name or title is `replica`, or all if it is empty. An error lists the choices.
[[nodiscard]] Result<Pods> podsCalled(const QString &replica, const Pods &pods);
/// Returns the container called `name`, or the main one if `name` is empty. An error lists the choices.
[[nodiscard]] Result<Container> containerCalled(const QString &name, const PodRecord &pod);

} // namespace gpuperch::k8s
