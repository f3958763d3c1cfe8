#pragma once

#include "models/domain/jobspec.h"

namespace gpuperch {

/// One row of the Volumes page.
struct Claim
{
    enum State { Bound, Waiting, Pending, Lost, Deleting };

    QString id;
    QString name;
    QString nameSpace;
    QString storageClass;
    QString size;
    AccessMode access = AccessMode::OneNode;
    State state = Bound; ///< Waiting is no fault: the claim binds with its first job.
    QString message;
    QStringList jobs;    ///< Those that mount it, running or not.
    QStringList holders; ///< What has it mounted now, and so keeps it from being deleted.
    qint64 createdAt = 0;

    /// Part of the command line's contract.
    [[nodiscard]] QString stateName() const;
    bool operator==(const Claim &) const = default;
};

/// In the order of AccessMode.
[[nodiscard]] QStringList accessModeTitles();

} // namespace gpuperch
