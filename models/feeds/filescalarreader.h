#pragma once

#include "models/curves/curvesource.h"
#include "models/domain/cluster.h"
#include "models/feeds/scalarreader.h"

namespace gpuperch {

/// Reads a job's scalars from its event files, by way of the CurveCache. It serves for one state of the job.
class FileScalarReader : public ScalarReader
{
public:
    /// `cluster` must have files, and outlive it. CurveSource::of() must accept the job. With FilePlace::Glancing and
    /// no pod that runs, it gives what the cache has.
    FileScalarReader(Cluster &cluster, JobPtr job, FilePlace::Purpose purpose, const TimeWindow &window,
                     ScalarChooser choose);
    ~FileScalarReader() override { cancel(); }
    Q_DISABLE_COPY_MOVE(FileScalarReader)

private:
    void plan(Steps &steps, ScalarReading &reading) override;
    void open(QObject *owner, const Callback<void> &next);
    void sync(QObject *owner, ScalarReading &reading, const Callback<void> &next);
    void readKeys(QObject *owner, ScalarReading &reading, const Callback<void> &next);
    void readSeries(QObject *owner, ScalarReading &reading, const Callback<void> &next);

    Cluster &m_cluster;
    const JobPtr m_job;
    const CurveSource m_source;
    const FilePlace::Purpose m_purpose;
    const TimeWindow m_window;
    const ScalarChooser m_choose;
    std::unique_ptr<FileSession> m_session;
};

/// Returns whether there is a way to the job's event files.
[[nodiscard]] bool canReadCurveFiles(Cluster &cluster, const Job &job);

} // namespace gpuperch
