#pragma once

#include "base/result.h"

namespace gpuperch {

struct CheckResult;

/// A back end's set-up checks. They change nothing in the cluster, and their messages hold no secret.
class SetupChecks
{
public:
    virtual ~SetupChecks() = default;

    /// Reports once on each topic, in their order.
    virtual void runChecks(const QString &nameSpace, QObject *owner,
                           std::function<void(const CheckResult &)> report) = 0;
    /// Makes the cheapest request that the cluster answers.
    virtual void ping(QObject *owner, Callback<void> done) = 0;
};

} // namespace gpuperch
