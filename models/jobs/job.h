#pragma once

#include "models/boards/bucket.h"

#include <QList>
#include <QStringList>

#include <memory>

namespace gpuperch {

enum class JobState { Queued, Pending, Starting, Running, Suspended, Succeeded, Failed, Deleting };
enum class JobType { Training, Interactive };

/// The stable codes of the command line's `reason`. Their names are part of its contract.
enum class Reason {
    None,
    InsufficientGPUs,
    Unschedulable,
    Tainted,
    QuotaExceeded,
    PolicyRefused,
    WaitingInQueue,
    VolumeMissing,
    VolumeBusy,
    ImagePull,
    ConfigMissing,
    OutOfMemory,
    CommandNotFound,
    ExitCode,
    Evicted,
    DeadlineExceeded,
};

/// Where a job or one of its pods stands, and why.
struct Progress
{
    JobState state = JobState::Pending;
    Reason reason = Reason::None;
    QString message;  ///< One plain sentence, or empty when the state says it all.
    QString evidence; ///< The cluster's own words.

    bool operator==(const Progress &) const = default;
};

struct JobRef
{
    QString nameSpace;
    QString name;
    QString id; ///< If set, an action is refused when the name has come to mean another job.

    bool operator==(const JobRef &) const = default;
};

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
    qint64 createdAt = 0; ///< Seconds since the epoch, as is the next; 0 if it has not happened.
    qint64 finishedAt = 0;
    bool hasBoard = false;
    QString logDir;

    [[nodiscard]] JobRef ref() const { return {nameSpace, name, id}; }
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

        [[nodiscard]] QString text() const;
    };
    struct Replica
    {
        QString name;
        QString node;
        Progress progress;
    };

    Job job;
    QStringList command;
    QString workingDir;
    QString cpu;
    QString memory;
    BucketAccess bucket;
    QList<Mount> mounts;
    QList<Replica> replicas;
};

/// What the state chips select.
enum class StateGroup { All, Running, Waiting, Failed, Succeeded };

[[nodiscard]] bool isIn(StateGroup group, JobState state);
[[nodiscard]] bool hasEnded(JobState state);

// These names are the command line's contract, and so are never translated.
[[nodiscard]] QString nameOf(JobState state);
[[nodiscard]] QString nameOf(JobType type);
[[nodiscard]] QString nameOf(Reason reason);

} // namespace gpuperch
