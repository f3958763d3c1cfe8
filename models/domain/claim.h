#pragma once

#include "models/domain/jobspec.h"

namespace gpuperch {

/// A PersistentVolumeClaim, as one row of the Volumes page.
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
    QStringList jobs;    ///< The jobs that mount it, running or not.
    QStringList holders; ///< What has it mounted now, and so keeps it from being deleted.
    qint64 createdAt = 0;

    /// Returns the state's name, which is part of the command line's contract.
    [[nodiscard]] QString stateName() const;
    bool operator==(const Claim &) const = default;
};

/// Returns the access modes' titles, in the order of AccessMode.
[[nodiscard]] QStringList accessModeTitles();

} // namespace gpuperch
