#pragma once

#include "base/result.h"
#include "models/domain/board.h"
#include "models/domain/claim.h"
#include "models/domain/clusterfacts.h"
#include "models/domain/filesession.h"
#include "models/domain/forward.h"
#include "models/domain/jobfeed.h"
#include "models/domain/logstream.h"
#include "models/domain/planner.h"
#include "models/domain/remoteprocess.h"

namespace gpuperch {

class SetupChecks;
class AccessReview;
struct FleetView;
struct Priority;
struct Queue;
struct QueueView;
struct Utilisation;
struct Waiter;

// The interfaces of a back end. They are called on the main thread, and follow Callback's rule about owners.
// Whatever they start must be destroyed before their Cluster.

class Jobs
{
public:
    virtual ~Jobs() = default;
    /// Reports the jobs in `scope`, then their changes, and keeps trying through any fault.
    virtual void watch(const JobScope &scope, QObject *owner, std::function<void(const JobBatch &)> onBatch) = 0;
    virtual void describe(const JobRef &job, QObject *owner, Callback<JobDetails> done) = 0;
    /// The job's row as a list would have it, with nothing left out of its diagnosis for the list's sake.
    virtual void diagnose(const JobRef &job, QObject *owner, Callback<Job> done) = 0;
    /// Reports the whole timeline, oldest first, whenever it changes.
    virtual void watchEvents(const JobRef &job, QObject *owner,
                             std::function<void(const Listing<JobEvent> &)> show) = 0;
};

class Logs
{
public:
    virtual ~Logs() = default;

    /// The stream is a child of `owner`, and signals nothing before the event loop has run.
    [[nodiscard]] virtual LogStream *open(const JobRef &job, const LogQuery &query, QObject *owner) = 0;
    /// The end of one replica's log, of at most 64 KiB. It asks at once, and so may catch a pod that is on its way out.
    virtual void tail(const QString &nameSpace, const Replica &replica, int lines, QObject *owner,
                      Callback<QByteArray> done) = 0;
    /// For the replica and the container that `query` names. Null where stopping a job does not remove its logs.
    [[nodiscard]] virtual std::unique_ptr<LogReader> reader(const QString & /*nameSpace*/, const LogQuery & /*query*/)
    {
        return nullptr;
    }
};

class JobControl
{
public:
    virtual ~JobControl() = default;
    /// Removes the job with its pods and its TensorBoard, but never a volume.
    virtual void remove(const JobRef &job, QObject *owner, Callback<void> done) = 0;
    /// Suspending deletes the job's pods, and resuming starts new ones.
    virtual void setSuspended(const JobRef &job, bool isSuspended, QObject *owner, Callback<void> done) = 0;
    /// Points the job's TensorBoard at another directory, giving it one if it had none. Needs a BoardControl.
    virtual void setLogDir(const JobRef &job, const QString &logDir, const BucketAccess &bucket, QObject *owner,
                           Callback<void> done) = 0;
};

class Namespaces
{
public:
    virtual ~Namespaces() = default;
    virtual void list(QObject *owner, Callback<QStringList> done) = 0;
    /// The namespace that a Run:ai project's jobs are in.
    virtual void findProject(const QString &project, QObject *owner, Callback<QString> done) = 0;
};

class Submitter
{
public:
    enum class Mode { Check, Create };
    /// Stops a submission under way: what it created is removed, then its callback reports Error::Cancelled.
    using Cancel = std::function<void()>;

    virtual ~Submitter() = default;
    [[nodiscard]] virtual const Planner &planner() const = 0;
    /// Fails only if the cluster cannot be reached; what the user may not read stays unknown.
    virtual void gatherFacts(const QString &nameSpace, QObject *owner, Callback<ClusterFacts> done) = 0;
    /// An existing job as a spec whose `origin` keeps all that the spec cannot say.
    virtual void recall(const JobRef &job, QObject *owner, Callback<JobSpec> done) = 0;
    /// Creates all of an acceptable plan or nothing. Keep `owner` alive until `done`, or the clean-up is cut short.
    virtual Cancel submit(const Plan &plan, Mode mode, QObject *owner, Callback<SubmitResult> done) = 0;
};

/// `localPort` 0 picks a free port. The forward is a child of `owner`; the only failure is a port that cannot be had.
class Forwards
{
public:
    virtual ~Forwards() = default;
    virtual Result<Forward *> toPort(const JobRef &job, quint16 localPort, quint16 remotePort, QObject *owner) = 0;
    /// Also starts, wakes or moves the job's TensorBoard whenever that is needed to reach it.
    virtual Result<Forward *> toBoard(const JobRef &job, quint16 localPort, QObject *owner) = 0;
    /// To a BoardState::address, on any free port. It is open at once, watches nothing and changes nothing.
    virtual Result<Forward *> toAddress(const QString &address, QObject *owner) = 0;
};

/// Each `watch` reports its rows whenever they change, and keeps trying through any fault.
class Inventory
{
public:
    virtual ~Inventory() = default;

    virtual void watchBoards(const JobScope &scope, QObject *owner,
                             std::function<void(const Listing<Board> &)> show) = 0;
    virtual void watchClaims(const JobScope &scope, QObject *owner,
                             std::function<void(const Listing<Claim> &)> show) = 0;
};

class BoardControl
{
public:
    virtual ~BoardControl() = default;

    /// Gives the one that was made from the same spec if it is still there. Fails with Error::Incompatible if the
    /// sources cannot share a TensorBoard.
    virtual void create(const BoardSpec &spec, QObject *owner, Callback<JobRef> done) = 0;
    // None of these disturbs training or touches the logs.
    virtual void stop(const JobRef &board, QObject *owner, Callback<void> done) = 0;
    virtual void restart(const JobRef &board, QObject *owner, Callback<void> done) = 0;
    virtual void remove(const JobRef &board, QObject *owner, Callback<void> done) = 0;
    /// Gives the URL, as in Board::sharedUrl. Replaces any earlier sharing.
    virtual void share(const JobRef &board, const Sharing &sharing, QObject *owner, Callback<QString> done) = 0;
    virtual void unshare(const JobRef &board, QObject *owner, Callback<void> done) = 0;
};

class ClaimControl
{
public:
    virtual ~ClaimControl() = default;

    /// `claim` is a valid Volume::NewClaim with a name.
    virtual void create(const QString &nameSpace, const Volume &claim, QObject *owner, Callback<void> done) = 0;
    virtual void remove(const Claim &claim, QObject *owner, Callback<void> done) = 0;
};

/// Each `watch` covers the whole cluster or, where the user may not see that, `nameSpace`.
class Capacity
{
public:
    virtual ~Capacity() = default;

    virtual void watchFleet(const QString &nameSpace, QObject *owner, std::function<void(const FleetView &)> show) = 0;
};

/// Likewise.
class Queues
{
public:
    virtual ~Queues() = default;

    virtual void watchQueues(const QString &nameSpace, QObject *owner, std::function<void(const QueueView &)> show) = 0;
};

class QueueControl
{
public:
    virtual ~QueueControl() = default;

    /// A held queue admits nothing more; what runs goes on.
    virtual void setHeld(const Queue &queue, bool isHeld, QObject *owner, Callback<void> done) = 0;
    virtual void setPriority(const Waiter &waiter, const Priority &priority, QObject *owner, Callback<void> done) = 0;
};

class Telemetry
{
public:
    virtual ~Telemetry() = default;

    /// Reports at once what it finds, or that there is no source, and again at each new reading.
    virtual void watchUtilisation(const QString &nameSpace, QObject *owner,
                                  std::function<void(const Utilisation &)> show) = 0;
};

/// Each call waits for a pod, and says what for. What it gives is a child of `owner`.
class PodAccess
{
public:
    using WaitHandler = std::function<void(const QString &)>;

    virtual ~PodAccess() = default;

    virtual void openFiles(const FilePlace &place, QObject *owner, WaitHandler onWait,
                           Callback<FileSession *> done) = 0;
    /// To the job's own process, which must have a terminal.
    virtual void attach(const JobRef &job, QObject *owner, WaitHandler onWait, Callback<RemoteProcess *> done) = 0;
    virtual void execute(const JobRef &job, const Execution &execution, QObject *owner, WaitHandler onWait,
                         Callback<RemoteProcess *> done) = 0;
};

/// One cluster, seen as one user. An ability that it lacks is null, and its actions are hidden.
class Cluster
{
public:
    explicit Cluster(QString context = {}) : m_context(std::move(context)) {}
    virtual ~Cluster() = default;

    /// The name by which a ClusterCatalog opens it, which its jobs' references have too.
    [[nodiscard]] const QString &context() const { return m_context; }
    /// `job`, as a reference to a job of this cluster.
    [[nodiscard]] JobRef qualified(JobRef job) const
    {
        job.context = m_context;
        return job;
    }

    /// Empty if it has no namespaces.
    [[nodiscard]] virtual QString defaultNamespace() const = 0;
    virtual void fetchSiteDefaults(const QString &nameSpace, QObject *owner, Callback<SiteDefaults> done) = 0;
    /// The name that Job::owner has for this user's jobs.
    virtual void fetchUser(QObject *owner, Callback<QString> done) = 0;
    [[nodiscard]] virtual Jobs &jobs() = 0;

    [[nodiscard]] virtual Logs *logs() { return nullptr; }
    [[nodiscard]] virtual JobControl *control() { return nullptr; }
    [[nodiscard]] virtual Namespaces *namespaces() { return nullptr; }
    [[nodiscard]] virtual Submitter *submitter() { return nullptr; }
    [[nodiscard]] virtual Forwards *forwards() { return nullptr; }
    [[nodiscard]] virtual Inventory *inventory() { return nullptr; }
    [[nodiscard]] virtual BoardControl *boardControl() { return nullptr; }
    [[nodiscard]] virtual ClaimControl *claimControl() { return nullptr; }
    [[nodiscard]] virtual PodAccess *podAccess() { return nullptr; }
    [[nodiscard]] virtual Capacity *capacity() { return nullptr; }
    [[nodiscard]] virtual Queues *queues() { return nullptr; }
    [[nodiscard]] virtual QueueControl *queueControl() { return nullptr; }
    [[nodiscard]] virtual Telemetry *telemetry() { return nullptr; }
    [[nodiscard]] virtual AccessReview *accessReview() { return nullptr; }
    [[nodiscard]] virtual SetupChecks *setupChecks() { return nullptr; }

private:
    const QString m_context;
};

} // namespace gpuperch
