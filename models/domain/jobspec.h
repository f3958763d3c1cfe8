#pragma once

#include "models/domain/bucket.h"
#include "models/domain/extras.h"
#include "models/domain/job.h"

#include <QStringList>

#include <optional>

namespace gpuperch {

enum class AccessMode { OneNode, ManyNodes, ManyReaders, OnePod };

/// Stands for a password wherever a spec is shown or exported.
inline constexpr QLatin1StringView redactedPassword("REDACTED");

/// Where Extras::hasHomeDir puts HOME, as Run:ai does.
inline constexpr QLatin1StringView homeDir("/home/runai-home");

/// Anything that appears as a folder in the job.
struct Volume
{
    enum Kind { Claim, NewClaim, HostPath, Nfs, Smb, Bucket, Git };

    Kind kind = Claim;
    QString source; ///< The name of the claim or bucket, the folder or share, or the repository's URL.
    QString mountPath;
    bool readOnly = false;
    QString server; ///< Nfs: its host. Bucket: its endpoint.

    QString size;                            ///< NewClaim only.
    QString storageClass;                    ///< NewClaim only.
    AccessMode access = AccessMode::OneNode; ///< NewClaim only.
    bool isEphemeral = false;                ///< NewClaim only.

    QString secret;   ///< Smb: the Secret with its login.
    QString user;     ///< Git and Bucket only.
    QString password; ///< Git and Bucket only.

    QString branch;   ///< Git only.
    QString revision; ///< Git only.
    QString folder;   ///< Git only. Below the mount path; by default the repository's name.
    QString image;    ///< Git only.

    [[nodiscard]] bool isClaim() const { return kind == Claim || (kind == NewClaim && !isEphemeral); }
    /// Returns whether what is written to it outlives the pod, and another pod can mount it.
    [[nodiscard]] bool isLasting() const { return isClaim() || kind == HostPath || kind == Nfs || kind == Smb; }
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

struct Port
{
    QString outer; ///< On this computer, the nodes or the load balancer, by the service type.
    QString container;

    bool operator==(const Port &) const = default;
};

enum class ServiceType { None, PortForward, NodePort, LoadBalancer, Ingress };

/// What only YARN takes (docs/yarn.md).
struct HadoopOptions
{
    QString user;   ///< The user in the containers' host names.
    QString domain; ///< The domain in the containers' host names.
    QString principal;
    QString keytab;
    QString remoteConf; ///< The folder with the configuration files that every container gets.
    bool isSecure = false;
    bool isDistributed = false;
    QString network; ///< The Docker network of its containers.

    bool operator==(const HadoopOptions &) const = default;
};

enum class Framework { TensorFlow, PyTorch };

/// What runs a distributed job. Automatic is Kubeflow's operator where that is installed.
enum class Operator { Automatic, Kubeflow, None };

inline constexpr int maxReplicas = 1000;

/// The job that a spec is a copy of. What the spec does not change stays as it is there.
struct Origin
{
    QString text; ///< In its back end's notation.
    QString name;
    QString logDir; ///< Empty unless the copy could be made to write elsewhere.

    bool operator==(const Origin &) const = default;
};

/// What a copy must not write over: see withOwnOutput(). Every template has one, which is not true of Origin.
struct CopySource
{
    QString name; ///< Empty unless the job is a copy.
    QString logDir;
    QStringList paths;         ///< What its settings named as output, before the copy was edited.
    QStringList otherPaths;    ///< All other paths that its settings named.
    QString numberedName;      ///< The name that was made for the copy, if gpuperch ended it with a number.
    bool sharesOutput = false; ///< The user wants the copy to write where its source does.

    bool operator==(const CopySource &) const = default;
};

/// The folder of code that a run starts from (docs/runs.md). A job that has one is a run.
struct Code
{
    QString folder;       ///< On this computer. Empty in a copy that keeps its original's code.
    QStringList includes; ///< Patterns of what to send although it would be left out.
    QString requirements; ///< The path of a requirements file within the code.

    // These come from the folder's snapshot or, without a folder, from the original.
    QString hash;
    QString commit;
    QString requirementsHash; ///< Changes with whatever decides which packages are installed.
    QString base;             ///< The hash of code that is on the volume already, if the run starts from that.
    QString patch;            ///< A script that turns `base` into the code. A copy takes it from its original's Secret.
    QString originalRunDir;   ///< In a copy of a run, that run's folder.

    bool operator==(const Code &) const = default;
};

/// The Code::requirementsHash of requirements that install the code in place, which no other run can share.
inline constexpr QLatin1StringView editableRequirements("editable");

/// Replicas that do one part of a distributed job. What is empty comes from the job.
struct Role
{
    QString name; ///< worker, chief, master, evaluator or ps.
    int replicas = 1;
    QString image;
    QStringList command;
    QList<Variable> environment;
    QString gpus;
    QString cpu;
    QString memory;
    QStringList resources;

    [[nodiscard]] bool isParameterServer() const { return name == u"ps"; }
    bool operator==(const Role &) const = default;
};

/// A job as its user describes it, in the wizard, in flags or in a file. Amounts stay as typed, so that one validation
/// judges them all and a wrong one can be shown back. Empty means not given.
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
    Code code;

    QString gpus;
    QString cpu;
    QString cpuLimit;
    QString memory;
    QString memoryLimit;
    bool hasSharedMemory = false;
    QString sharedMemorySize;

    QList<Volume> volumes;
    QList<Port> ports;
    ServiceType serviceType = ServiceType::None;

    bool hasBoard = false;
    QString logDir;
    QString boardImage;
    BucketAccess bucket; ///< For a logs directory in a bucket.

    QString pullSecret;
    QString pullPolicy;
    QList<SecretVariable> secretEnvironment;
    QString user;
    QString group;
    QString fsGroup;
    QString retries;
    QString timeLimit;
    Extras extras;

    Framework framework = Framework::PyTorch;
    Operator runner = Operator::Automatic;
    QList<Role> roles;
    std::optional<Origin> origin;
    HadoopOptions hadoop;
    QList<Variable> sweep;       ///< Each with its values, separated by commas: see runsOf().
    QString sweepName;           ///< The sweep that this is one run of. Only runsOf() sets it.
    QList<Variable> sweptValues; ///< What this run of a sweep has been given. Only runsOf() sets it.
    QString sweepMark;           ///< The same for all runs of sweeps that were described alike. Set by runsOf().
    QStringList ownPaths;        ///< Paths that the sweep's values already vary from run to run. Only runsOf() sets it.

    CopySource copied;
    QStringList reads;      ///< Paths that the user says hold input or code.
    QStringList writes;     ///< Paths that the user says hold output.
    QStringList newFolders; ///< To be made before the program starts. Only withOwnOutput() sets it.
    QString stamp;          ///< Unique to one submission, and never saved or exported: see newStamp().

    /// Returns whether the job runs nothing but TensorBoard, and so needs no viewer beside it.
    [[nodiscard]] bool isBoardItself() const
    {
        return hasBoard && type == JobType::Interactive && words.isEmpty() && !isRun();
    }
    [[nodiscard]] bool isRun() const { return !code.folder.isEmpty() || !code.hash.isEmpty(); }
    /// Returns the number of whole GPUs that it asks for.
    [[nodiscard]] qint64 gpuCount() const;
    [[nodiscard]] QString gpuResourceName() const;
    /// Returns the share of one GPU that it asks for, or 0.
    [[nodiscard]] double gpuFraction() const;
    /// Returns how many of its pods run at once.
    [[nodiscard]] int podCount() const;
    /// Returns the name of the claim that volume `index` mounts. A new claim without a name is named after the job.
    [[nodiscard]] QString claimName(qsizetype index) const;
    [[nodiscard]] int replicasOf(const QString &role) const;
    /// Adds the role, or with 0 removes it. New parameter servers get no GPU.
    void setReplicas(const QString &role, int count);
    /// Returns what one replica of `role` runs, as a job with no roles.
    [[nodiscard]] JobSpec forRole(const Role &role) const;

    bool operator==(const JobSpec &) const = default;
};

} // namespace gpuperch
