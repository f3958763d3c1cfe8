#pragma once

#include "base/result.h"

#include <QStringList>

namespace gpuperch {

/// Something that a user may or may not do in a namespace.
enum class UserAction {
    ListJobs,
    SubmitJob,

    CopyJob,
    SuspendJob,
    SetLogDir,
    DeleteJob,
    ReadLogs,
    OpenShell,
    Forward,
    ListClaims,
    CreateClaim,
    DeleteClaim,
    OpenClaimFiles,
    ListBoards,
    TeachClass,
    // Actions on a job's TensorBoard.
    ChangeBoard,
    DeleteBoard,
    ShareBoard,
    UnshareBoard,
    // Actions on a TensorBoard that belongs to no job.
    CreateLoneBoard,
    StopLoneBoard,
    RestartLoneBoard,
    DeleteLoneBoard,
};

/// Returns which permission the user lacks for an action, and what to ask for. The text is empty unless the action is
/// sure to be refused. `jobKind` is as in Job::kind.
using DenialReasons = std::function<QString(UserAction action, const QString &jobKind)>;

/// Asks the cluster what its user may do. Asking changes nothing.
class AccessReview
{
public:
    virtual ~AccessReview() = default;

    virtual void fetchDenialReasons(const QString &nameSpace, QObject *owner, Callback<DenialReasons> done) = 0;
    /// Reports those of `namespaces` in which the action is refused.
    virtual void findRefusing(UserAction action, const QStringList &namespaces, QObject *owner,
                              Callback<QStringList> done) = 0;
    /// Calls `onChange` whenever the configuration switches to another user or another cluster.
    virtual void watchUser(QObject *owner, std::function<void()> onChange) = 0;
};

} // namespace gpuperch
