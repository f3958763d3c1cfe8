#pragma once

#include "models/jobs/job.h"

namespace gpuperch {

enum class AccessMode { OneNode, ManyNodes, ManyReaders, OnePod };

struct Volume
{
    enum Kind { Claim, NewClaim, HostPath, Nfs };

    Kind kind = Claim;
    QString source; ///< The claim's name, or the folder on the node or NFS server.
    QString mountPath;
    bool readOnly = false;
    QString server; ///< Nfs only.
    QString size;   ///< NewClaim only, as are the next two.
    QString storageClass;
    AccessMode access = AccessMode::OneNode;

    [[nodiscard]] bool isClaim() const { return kind == Claim || kind == NewClaim; }
    bool operator==(const Volume &) const = default;
};

struct Variable
{
    QString name;
    QString value;

    bool operator==(const Variable &) const = default;
};

struct SecretVariable
{
    QString name;
    QString secret;
    QString key;

    bool operator==(const SecretVariable &) const = default;
};

/// A job as its user describes it, in the wizard or in flags. Amounts stay as typed, so that one validation
/// judges both and a wrong one can be shown back. Empty means not given.
struct JobSpec
{
    JobType type = JobType::Training;
    QString name;
    QString nameSpace;
    QString image;
    QStringList words;
    bool replacesEntrypoint = false; ///< Otherwise `words` are arguments to the image's own entrypoint.
    QString workingDir;
    QList<Variable> environment;

    QString gpus;
    QString cpu;
    QString cpuLimit;
    QString memory;
    QString memoryLimit;
    bool hasSharedMemory = false;
    QString sharedMemorySize;

    QList<Volume> volumes;

    bool hasBoard = false;
    QString logDir;
    QString boardImage;

    QString pullSecret;
    QString pullPolicy;
    QList<SecretVariable> secretEnvironment;
    QString user;
    QString group;
    QString fsGroup;
    QString retries;
    QString timeLimit;

    /// The job has nothing to run but TensorBoard, so it needs no viewer beside it.
    [[nodiscard]] bool isBoardItself() const { return hasBoard && type == JobType::Interactive && words.isEmpty(); }
    [[nodiscard]] qint64 gpuCount() const;
    /// The name of the claim that volume `index` mounts; a new one without a name is named after the job.
    [[nodiscard]] QString claimName(qsizetype index) const;

    bool operator==(const JobSpec &) const = default;
};

} // namespace gpuperch
