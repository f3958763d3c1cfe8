#pragma once

#include "base/result.h"
#include "models/domain/job.h"
#include "yarn/jobs/application.h"

namespace gpuperch::yarn {

class RestClient;

/// How much inspect() finds out about an application.
enum class Depth {
    Report,  ///< Only what the ResourceManager lists.
    Running, ///< Also its service and its running containers.
    Past,    ///< Also its ended containers, which only the service master's log mentions.
};

/// Adds whatever details are available at `depth`. All of them are optional, so it never fails.
void inspect(RestClient &client, const Application &application, Depth depth, QObject *owner,
             const std::function<void(const Application &)> &done);

/// Finds an application by its ID, or else the user's newest application of that name.
void findApplication(RestClient &client, const JobRef &job, Depth depth, QObject *owner,
                     const Callback<Application> &done);

/// Adds the containers that a service master's log says were started, and how they ended.
void readMasterLog(const QString &log, Application &application);

} // namespace gpuperch::yarn
