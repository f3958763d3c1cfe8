#pragma once

#include "models/domain/bucket.h"

#include <QList>
#include <QMap>
#include <QStringList>

#include <memory>
#include <optional>

namespace gpuperch {

enum class JobState { Queued, Pending, Starting, Running, Suspended, Succeeded, Failed, Deleting };
enum class JobType { Training, Interactive };

/// The stable codes of the command line's `reason`. Their names are part of its contract.
enum class Reason {
    None,
    InsufficientGPUs,
    Fragmented,
    NeverFits,
    Unschedulable,
    Tainted,
    QuotaExceeded,
    PolicyRefused,
    WaitingInQueue,
    Incomplete,
    VolumeMissing,
    VolumeBusy,
    ImagePull,
    ConfigMissing,
    OutOfMemory,
    GPUOutOfMemory,
    SharedMemory,
    CommandNotFound,
    ExitCode,
    InstallFailed,
    CodeMissing,
    Evicted,
    NodeFault,
    DeadlineExceeded,
};

/// The one step that would most likely help. models/rules/diagnosis/remedy.h labels and applies it.
struct Remedy
{
    enum Action {
        None,
        // These open a copy of the job in the wizard.
        UseGpus,     ///< `value` is their number.
        Tolerate,    ///< `value` is as for --toleration.
        RaiseMemory, ///< `value` is the limit that it met, which may have been the namespace's default.
        EnlargeSharedMemory,
        RaiseTimeLimit,
        EditImage,
        EditCommand,
        EditResources,
        EditVolumes,
        EditSecrets,
        // These need no copy of the job.
        CreateClaim, ///< `value` is its name.
        StopBoard,   ///< `value` is the job whose TensorBoard is in the way.
        ShowLogs,
        RunAgain,
        RunElsewhere, ///< `value` is the node to keep off.
    };

    Action action = None;
    QString value;

    bool operator==(const Remedy &) const = default;
};

/// The state of a job or one of its pods, and the reason for it.
struct Progress
{
    JobState state = JobState::Pending;
    Reason reason = Reason::None;
    QString message;  ///< One plain sentence, or empty when the state says it all.
    QString evidence; ///< The cluster's own words.
    Remedy remedy;

    bool operator==(const Progress &) const = default;
};

struct JobRef
{
    QString nameSpace;
    QString name;
    QString id;      ///< If set, an action is refused when the name has come to mean another job.
    QString kind;    ///< In any letter case. If empty, whichever kind has that name.
    QString context; ///< The cluster that the job is on, as Cluster::context() names it.

    bool operator==(const JobRef &) const = default;
};

struct Container
{
    QString name;
    bool isInit = false;
    bool hasStarted = false; ///< It has started, and so has a log.
    bool hasEnded = false;
    int restarts = 0;
    bool hasFailed = false; ///< Its last attempt failed, and no other has begun.
    quint8 exitStatus = 0;  ///< Of its last attempt that has ended.

    bool operator==(const Container &) const = default;
};

/// One pod of a job.
struct Replica
{
    QString name;
    QString title; ///< Short, such as "worker-0". Attempts at the same work share it.
    QString node;
    Progress progress;
    QList<Container> containers; ///< The main one first.
    bool isSuperseded = false;   ///< It failed, and a newer pod has taken over.
    double gpus = 0;
    qint64 startedAt = 0; ///< When its node took it.
    qint64 endedAt = 0;

    bool operator==(const Replica &) const = default;
};

/// The state of a job's TensorBoard.
struct BoardState
{
    QString address; ///< For Forwards::toAddress(). Empty unless it is running.
    QString trouble; ///< Why it cannot start; empty if it can.

    bool operator==(const BoardState &) const = default;
};

/// An interval in which a job held GPUs on a node, in seconds since the epoch.
struct GpuInterval
{
    qint64 from = 0;
    qint64 to = 0;
    double gpus = 0;

    bool operator==(const GpuInterval &) const = default;
};

/// What is known of the time that a job's vanished replicas had on a node.
struct PastUse
{
    enum class Placement : quint8 { Unknown, HadNode, NeverHadNode };

    QList<GpuInterval> intervals; ///< As recorded when it was suspended.
    qint64 startedAt = 0;         ///< Its last attempt had no node before this; 0 if nothing is known.
    qint64 unrecordedTo = 0;      ///< If set, it may have run before this without a record.
    Placement placement = {};     ///< Whether its last attempt had a node.
    bool wasInterrupted = false;  ///< It has been suspended, or a pod of it has failed.

    bool operator==(const PastUse &) const = default;
};

/// How far training has come.
struct StepProgress
{
    qint64 step = 0;
    qint64 total = 1; ///< Above 0, and not below `step`.
    std::optional<qint64> secondsLeft;

    /// Returns a text such as "42% · 12 m left".
    [[nodiscard]] QString text() const;
    bool operator==(const StepProgress &) const = default;
};

/// Parts of accelerators by resource name, such as MIG slices. Each has its own unit, so none is added to whole GPUs.
using GpuParts = QMap<QString, double>;

/// The key of GpuParts for a share that is asked for by its memory, in MiB.
inline constexpr QLatin1StringView gpuMemoryPart("gpu-memory");

/// One row of the job list. Immutable once published, so threads share it freely.
struct Job
{
    QString id; ///< Opaque, and unique within a cluster.
    QString name;
    QString nameSpace;
    QString kind;
    JobType type = JobType::Training;
    Progress progress;
    double gpus = 0; ///< The total over its replicas.
    QString image;
    QString owner;
    QStringList nodes;
    QList<Replica> replicas; ///< By title, then oldest first.
    qint64 createdAt = 0;    ///< Seconds since the epoch; 0 if it has not happened.
    qint64 finishedAt = 0;   ///< Seconds since the epoch; 0 until it has finished.
    qint64 deadlineAt = 0;   ///< When its time limit is up, if it has one that is running.
    bool hasBoard = false;
    QString logDir;
    BoardState board;
    QList<quint16> ports; ///< The ports that it declares, except its TensorBoard's.
    bool canBeSuspended = false;
    QString queue;           ///< Its queue, on a cluster without namespaces.
    QString sweep;           ///< The name of the sweep that it is a run of.
    bool isNumbered = false; ///< It is a copy, and gpuperch added the number at the end of its name.
    PastUse past;
    QString context;                      ///< As in JobRef.
    QString runDir;                       ///< A run's folder, as the job sees it. Empty for any other job.
    QString code;                         ///< The hash of a run's code.
    qint64 totalSteps = 0;                ///< The step at which it will end, if its flags or its command say so.
    std::optional<StepProgress> reported; ///< What its own status says. See readProgress() for the other sources.
    GpuParts gpuParts;                    ///< The totals over its replicas.

    /// Returns the namespace or queue that its GPUs are counted against.
    [[nodiscard]] const QString &team() const { return nameSpace.isEmpty() ? queue : nameSpace; }
    /// Returns `gpus` and `gpuParts` as a text, such as "2" or "3 × 1g.10gb".
    [[nodiscard]] QString gpusText() const;
    [[nodiscard]] JobRef ref() const { return {nameSpace, name, id, kind, context}; }
    bool operator==(const Job &) const = default;
};

using JobPtr = std::shared_ptr<const Job>;

/// What is fetched only when somebody looks at one job.
struct JobDetails
{
    struct Mount
    {
        QString source;
        QString path;
        bool readOnly = false;
        QString subPath;
        bool isShared = false; ///< Another job that mounts the same source and sub-path has the same files.

        [[nodiscard]] QString text() const;
    };
    Job job; ///< As far as the job itself tells, without its pods.
    QStringList command;
    QMap<QString, QString> variables; ///< Those whose values the job itself holds, without secrets.
    QString workingDir;
    QString cpu;
    QString memory;
    BucketAccess bucket;
    QList<Mount> mounts;
    QString manifest; ///< The whole job, in the back end's usual notation.
    QString manifestJson;
};

/// One line of a job's timeline.
struct JobEvent
{
    qint64 firstAt = 0;
    qint64 lastAt = 0;
    int count = 1;
    bool isWarning = false;
    QString subject;
    QString reason;
    QString message;

    bool operator==(const JobEvent &) const = default;
};

/// What the state chips select.
enum class StateGroup { All, Running, Waiting, Failed, Succeeded };

[[nodiscard]] bool isIn(StateGroup group, JobState state);
[[nodiscard]] QStringList namesOf(const QList<JobPtr> &jobs);
[[nodiscard]] bool hasEnded(JobState state);
/// Returns false only if no program of the job has ever started, so that it can have written nothing.
[[nodiscard]] bool mayHaveRun(const Job &job);

// These names are the command line's contract, and so are never translated.
[[nodiscard]] QString nameOf(JobState state);
[[nodiscard]] QString nameOf(JobType type);
[[nodiscard]] QString nameOf(Reason reason);
/// Returns Reason::None for an unknown name.
[[nodiscard]] Reason reasonNamed(const QString &name);

} // namespace gpuperch
