#pragma once

#include "base/steps.h"
#include "models/domain/cluster.h"
#include "models/results/run.h"

namespace gpuperch {

struct ResultsQuery
{
    QString nameSpace;
    QStringList names; ///< See runchoice.h. Empty for all runs, and all other jobs that have a logs directory.
    bool readsCurves = true;
    bool measuresSizes = false;
    /// How long to wait for a pod that has a volume, before going on without it. Unset for as long as it takes.
    std::optional<std::chrono::seconds> patience;
};

struct Results
{
    QList<Run> runs;                  ///< By name, then oldest first.
    QMap<QString, qint64> storeBytes; ///< By volume, what the shared code and packages occupy.
    QStringList troubles;             ///< What could not be read, as sentences.
    bool hasTimedOut = false;         ///< A volume was left out because the query's patience ended.
};

/// Reads runs from their jobs and from the volumes that hold their folders, and brings the CurveCache up to date. It
/// uses a pod that has the volume, or starts a helper. It lives on the main thread, and may read again and again.
class ResultsReader : public QObject
{
public:
    /// `cluster` must have files.
    ResultsReader(std::shared_ptr<Cluster> cluster, QObject *parent);
    ~ResultsReader() override;
    Q_DISABLE_COPY_MOVE(ResultsReader)

    /// Abandons any earlier reading. It fails if the jobs cannot be listed, or if a name means nothing.
    void read(const ResultsQuery &query, const Callback<Results> &done);

private:
    /// One volume, and what is to be read there.
    struct Visit
    {
        FilePlace place;
        QString title;
        QString mountPath;
        QList<qsizetype> runs;   ///< Those whose folders it holds, as indices into the results.
        QList<qsizetype> curves; ///< Those whose event files it holds.
        bool isScanned = false;
        bool hasPod = false;
    };

    void listJobs(const Callback<void> &next);
    void describe(const QList<JobPtr> &jobs, const Callback<void> &next);
    void addJob(const JobPtr &job);
    [[nodiscard]] Visit &visitFor(const Job &job, const QString &path);
    void addUsualVolumes(const Callback<void> &next);
    void open(const QString &key, const Callback<void> &next);
    void scan(const QString &key, const Callback<void> &next);
    void takeFolder(Visit &visit, Run found);
    void sync(const QString &key, const Callback<void> &next);
    void fail(const Visit &visit, const Error &error);
    void choose(const Callback<void> &next);
    void summarise(const Callback<void> &next);

    const std::shared_ptr<Cluster> m_cluster;
    QHash<QString, JobDetails> m_details; ///< By job id. What is used of them never changes.
    ResultsQuery m_query;
    QList<JobPtr> m_jobs; ///< All those of the namespace.
    QMap<QString, Visit> m_visits;
    Results m_results;
    FileSession *m_session = nullptr; ///< That of the current visit, or null if it has failed.
    std::unique_ptr<Steps> m_steps;   ///< It owns the requests and the sessions.
};

/// Reads once.
void readResults(const std::shared_ptr<Cluster> &cluster, const ResultsQuery &query, QObject *owner,
                 const Callback<Results> &done);

} // namespace gpuperch
