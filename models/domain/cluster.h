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

class AccessReview;
class ClassControl;
class Classes;
class NodeControl;
class Nodes;
class QuotaControl;
class SetupChecks;
class UsageHistory;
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
    /// Reports the job's row with its full diagnosis, including what a list leaves out.
    virtual void diagnose(const JobRef &job, QObject *owner, Callback<Job> done) = 0;
    /// Reports the whole timeline, oldest first, whenever it changes.
    virtual void watchEvents(const JobRef &job, QObject *owner,
                             std::function<void(const Listing<JobEvent> &)> show) = 0;
};

class Logs
{
public:
    virtual ~Logs() = default;

    /// Opens the job's log. The stream is a child of `owner`, and emits nothing before the event loop has run.
    [[nodiscard]] virtual LogStream *open(const JobRef &job, const LogQuery &query, QObject *owner) = 0;
    /// Fetches the end of one replica's log, at most 64 KiB. It asks at once, and so may still reach a terminating pod.
    virtual void tail(const QString &nameSpace, const Replica &replica, int lines, QObject *owner,
                      Callback<QByteArray> done) = 0;
    /// Returns a reader for the replica and container in `query`, or null if stopping a job does not remove its logs.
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
    /// Deletes the job's pods. Its row gives `reason`, which may be empty, until it is resumed.
    virtual void suspend(const JobRef &job, const QString &reason, QObject *owner, Callback<void> done) = 0;
    /// Starts new pods for a suspended job.
    virtual void resume(const JobRef &job, QObject *owner, Callback<void> done) = 0;
    /// Points the job's TensorBoard at another directory, giving it one if it had none. Needs a BoardControl.
    virtual void setLogDir(const JobRef &job, const QString &logDir, const BucketAccess &bucket, QObject *owner,
                           Callback<void> done) = 0;
};

class Namespaces
{
public:
    virtual ~Namespaces() = default;
    virtual void list(QObject *owner, Callback<QStringList> done) = 0;
    /// Finds the namespace that a Run:ai project's jobs are in.
    virtual void findProject(const QString &project, QObject *owner, Callback<QString> done) = 0;
};

class Submitter
{
public:
    enum class Mode { Check, Create };
    /// Stops a submission in progress: what it created is removed, then its callback reports Error::Cancelled.
    using Cancel = std::function<void()>;

    virtual ~Submitter() = default;
    [[nodiscard]] virtual const Planner &planner() const = 0;
    /// Gathers what planning needs. Fails only if the cluster is unreachable; what the user may not read stays unknown.
    virtual void gatherFacts(const QString &nameSpace, QObject *owner, Callback<ClusterFacts> done) = 0;
    /// Reads an existing job back as a spec, whose `origin` keeps all that the spec cannot express.
    virtual void fetchSpec(const JobRef &job, QObject *owner, Callback<JobSpec> done) = 0;
    /// Creates all of an acceptable plan or nothing. Keep `owner` alive until `done`, or the clean-up is cut short.
    virtual Cancel submit(const Plan &plan, Mode mode, QObject *owner, Callback<SubmitResult> done) = 0;
};

/// Opens port forwards. `localPort` 0 picks a free port. Each forward is a child of `owner`, and a call fails only if
/// the local port is unavailable.
class Forwards
{
public:
    virtual ~Forwards() = default;
    virtual Result<Forward *> toPort(const JobRef &job, quint16 localPort, quint16 remotePort, QObject *owner) = 0;
    /// Also starts, wakes or moves the job's TensorBoard whenever that is needed to reach it.
    virtual Result<Forward *> toBoard(const JobRef &job, quint16 localPort, QObject *owner) = 0;
    /// Forwards any free port to a BoardState::address. The forward is open at once, and watches and changes nothing.
    virtual Result<Forward *> toAddress(const QString &address, QObject *owner) = 0;
};

/// Lists TensorBoards and claims. Each `watch` reports its rows whenever they change, and retries after any error.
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

    /// Creates a TensorBoard, or reports the one that was made from the same spec if it still exists. Fails with
    /// Error::Incompatible if the sources cannot share a TensorBoard.
    virtual void create(const BoardSpec &spec, QObject *owner, Callback<JobRef> done) = 0;
    // None of these disturbs training or touches the logs.
    virtual void stop(const JobRef &board, QObject *owner, Callback<void> done) = 0;
    virtual void restart(const JobRef &board, QObject *owner, Callback<void> done) = 0;
    virtual void remove(const JobRef &board, QObject *owner, Callback<void> done) = 0;
    /// Shares the TensorBoard and reports its URL, as in Board::sharedUrl. Replaces any earlier sharing.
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

/// Watches the nodes and their pods in the whole cluster or, if the user may not see that, in `nameSpace`.
class Capacity
{
public:
    virtual ~Capacity() = default;

    virtual void watchFleet(const QString &nameSpace, QObject *owner, std::function<void(const FleetView &)> show) = 0;
};

/// Watches the queues of the whole cluster or, if the user may not see that, of `nameSpace`.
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

    /// Holds or releases a queue. A held queue admits no more jobs; running jobs continue.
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

/// Receives a sentence about what a call is waiting for.
using WaitHandler = std::function<void(const QString &)>;

/// Opens jobs' and volumes' files. Under --read-only it starts no helper pod, and its sessions refuse to write.
class Files
{
public:
    virtual ~Files() = default;

    /// The session is a child of `owner`. `onWait` may be null.
    virtual void open(const FilePlace &place, QObject *owner, WaitHandler onWait, Callback<FileSession *> done) = 0;
};

/// Opens processes in pods. Each call waits for a pod, and reports a child of `owner`.
class PodAccess
{
public:
    virtual ~PodAccess() = default;

    /// Attaches to the job's own process, which must have a terminal.
    virtual void attach(const JobRef &job, QObject *owner, WaitHandler onWait, Callback<RemoteProcess *> done) = 0;
    virtual void execute(const JobRef &job, const Execution &execution, QObject *owner, WaitHandler onWait,
                         Callback<RemoteProcess *> done) = 0;
};

/// One cluster, seen as one user. It is used on the main thread and shared through std::shared_ptr. The accessor of an
/// interface that it lacks returns null, and the actions that need that interface are hidden.
class Cluster
{
public:
    explicit Cluster(QString context = {}) : m_context(std::move(context)) {}
    virtual ~Cluster() = default;

    /// Returns the name by which a ClusterCatalog opens it. Its jobs have the same name in JobRef::context.
    [[nodiscard]] const QString &context() const { return m_context; }
    /// Returns `job` with its context set to this cluster's.
    [[nodiscard]] JobRef qualified(JobRef job) const
    {
        job.context = m_context;
        return job;
    }

    /// Returns an empty string if the cluster has no namespaces.
    [[nodiscard]] virtual QString defaultNamespace() const = 0;
    virtual void fetchSiteDefaults(const QString &nameSpace, QObject *owner, Callback<SiteDefaults> done) = 0;
    /// Fetches the name that Job::owner has for this user's jobs.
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
    [[nodiscard]] virtual Files *files() { return nullptr; }
    [[nodiscard]] virtual PodAccess *podAccess() { return nullptr; }
    [[nodiscard]] virtual Capacity *capacity() { return nullptr; }
    [[nodiscard]] virtual Nodes *nodes() { return nullptr; }
    [[nodiscard]] virtual NodeControl *nodeControl() { return nullptr; }
    [[nodiscard]] virtual Queues *queues() { return nullptr; }
    [[nodiscard]] virtual QueueControl *queueControl() { return nullptr; }
    [[nodiscard]] virtual QuotaControl *quotaControl() { return nullptr; }
    [[nodiscard]] virtual Telemetry *telemetry() { return nullptr; }
    [[nodiscard]] virtual UsageHistory *usageHistory() { return nullptr; }
    [[nodiscard]] virtual Classes *classes() { return nullptr; }
    [[nodiscard]] virtual ClassControl *classControl() { return nullptr; }
    [[nodiscard]] virtual AccessReview *accessReview() { return nullptr; }
    [[nodiscard]] virtual SetupChecks *setupChecks() { return nullptr; }

private:
    const QString m_context;
};

} // namespace gpuperch
