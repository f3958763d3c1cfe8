#pragma once

#include "base/result.h"
#include "models/domain/job.h"
#include "yarn/jobs/application.h"

namespace gpuperch::yarn {

class RestClient;

enum class Depth {
    Report,  ///< Only what the ResourceManager lists.
    Running, ///< With its service, and the containers that run.
    Past,    ///< With those that have ended too, which only the service master's log tells of.
};

/// Adds what can be had. Nothing that it asks for is needed, so it does not fail.
void inspect(RestClient &client, const Application &application, Depth depth, QObject *owner,
             const std::function<void(const Application &)> &done);

/// By its id, or as the user's newest of that name.
void findApplication(RestClient &client, const JobRef &job, Depth depth, QObject *owner,
                     const Callback<Application> &done);

/// Adds the containers that a service master's log says were started, and how they ended.
void readMasterLog(const QString &log, Application &application);

} // namespace gpuperch::yarn
