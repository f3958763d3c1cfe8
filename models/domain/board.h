#pragma once

#include "base/json.h"
#include "base/result.h"
#include "models/domain/bucket.h"
#include "models/domain/job.h"

namespace gpuperch {

/// A TensorBoard that exists in the cluster, whoever made it.
struct Board
{
    JobRef ref; ///< For Forwards::toBoard() and BoardControl. Only its back end knows what the name stands for.
    QString name;
    QString origin; ///< Such as "Job" or "Kubeflow Pipelines".
    QString logDir;
    Progress progress;   ///< Suspended while it is stopped.
    QString sharedUrl;   ///< Only a path while the address is not known.
    bool isOurs = false; ///< It can be stopped, restarted and deleted without harm to anything else.
    bool canBeShared = false;
    qint64 createdAt = 0;
    qint64 expiresAt = 0;

    [[nodiscard]] QString stateName() const;
    bool operator==(const Board &) const = default;
};

/// One place from which a TensorBoard reads event files.
struct BoardSource
{
    enum Kind { Job, Claim, TemplateVolume, Bucket };

    Kind kind = Job;
    QString name; ///< For a bucket, its whole URL.
    QString path; ///< Within a volume.
    QString run;  ///< Its run name, when it is shown beside other sources.

    /// Parses "pvc/CLAIM[:PATH]", a bucket's URL, or else a job's name.
    [[nodiscard]] static Result<BoardSource> parse(const QString &text);
    [[nodiscard]] QString text() const;
    bool operator==(const BoardSource &) const = default;
};

/// A TensorBoard that belongs to no job, and so expires by itself.
struct BoardSpec
{
    QString nameSpace;
    QList<BoardSource> sources;
    QString image;
    BucketAccess bucket;
    bool usesPipelineStore = false;    ///< Its buckets are in Kubeflow's own object store.
    Json podTemplate = Json::object(); ///< From Kubeflow Pipelines.
};

/// How others get to a TensorBoard.
struct Sharing
{
    enum Way { NodePort, LoadBalancer, Ingress, Traefik };

    Way way = NodePort;
    QString prefix; ///< If empty, publicPrefixFor() followed by newPathSecret().
    QString host;   ///< Ingress and Traefik only.
    QString ingressClass;

    /// Returns a copy with the prefix normalised, or an error that says what is wrong.
    [[nodiscard]] Result<Sharing> checked() const;
    /// Returns a text that says who can read the logs once they are shared this way.
    [[nodiscard]] QString audience() const;
};

/// Returns "/tfboard-NAME", which may be shown to anybody.
[[nodiscard]] QString publicPrefixFor(const QString &boardName);
/// Returns 128 random bits for use in a path. TensorBoard has no login, but serves nothing outside its prefix.
[[nodiscard]] QString newPathSecret();

/// Returns what is wrong with the text of a logs directory, wherever it points; empty if nothing is.
[[nodiscard]] QString logDirTextFault(const QString &logDir);

} // namespace gpuperch
