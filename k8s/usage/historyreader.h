#pragma once

#include "k8s/cache/worker.h"
#include "models/formats/telemetry/kubestate.h"

namespace gpuperch::k8s {

class ApiReader;

/// Reads pods' history from a Prometheus, a day at a time, and publishes one Result<PodHistory>. The cache's Worker
/// owns it and runs it on its thread.
class HistoryReader final : public Publisher
{
public:
    /// `base` is as prometheusPath() gives it.
    HistoryReader(ApiReader &reader, QString base, const Period &period);

    void start() override;

private:
    void readCoverage(qint64 from);
    void planSlices();
    void readNextSlice();
    void finish(const Result<PodHistory> &history);

    ApiReader &m_reader;
    const QString m_base;
    const Period m_period;
    const qint64 m_coverageStep;
    QList<Period> m_observed;
    QList<prometheus::Slice> m_slices;
    prometheus::PodCollector m_pods;
};

} // namespace gpuperch::k8s
