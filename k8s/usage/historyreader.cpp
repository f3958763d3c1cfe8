#include "k8s/usage/historyreader.h"

#include "k8s/api/resource.h"
#include "k8s/objects/records.h"
#include "k8s/utilisation/proxyfetch.h"
#include "models/usage/periods.h"
#include "models/usage/poduse.h"

#include <QDateTime>

namespace gpuperch::k8s {
namespace {

// Prometheus refuses a range of more than 11,000 points.
constexpr qint64 mostCoveragePoints = 10'000;
// It finds a sample up to five minutes before a point, so a coarser step would only miss more.
constexpr qint64 coarsestCoverageStep = 300;
constexpr qint64 stepsPerSlice = 2880;
constexpr qint64 shortestSlice = 1800;
// A pod that was running at the end of the period is next seen after it.
constexpr qint64 timeBeyondPeriod = 600;

// 422 is how it refuses to load too many samples, and 503 how it gives up on a slow query.
bool mayBeTooLarge(const Error &error)
{
    return error.httpStatus == 0 || error.httpStatus == 422 || error.httpStatus == 503 || error.httpStatus == 504;
}

} // namespace

HistoryReader::HistoryReader(ApiReader &reader, QString base, const Period &period)
    : m_reader(reader),
      m_base(std::move(base)),
      m_period{period.from, std::min(period.to + timeBeyondPeriod, QDateTime::currentSecsSinceEpoch())},
      m_coverageStep(std::clamp<qint64>(m_period.seconds() / mostCoveragePoints + 1, 1, coarsestCoverageStep))
{
}

void HistoryReader::start()
{
    if (m_base.isEmpty())
        finish(badInput(Tr::tr("The site defaults must name it as NAMESPACE/SERVICE:PORT.")));
    else
        readCoverage(m_period.from);
}

// This finds both its retention and its outages, and spares the queries about days of which it has nothing.
void HistoryReader::readCoverage(qint64 from)
{
    const qint64 to = std::min(from + m_coverageStep * mostCoveragePoints, m_period.to);
    const QString path = withQuery(m_base + "/api/v1/query_range"_L1, "query", prometheus::coverageQuery())
                         + u"&start=%1&end=%2&step=%3"_s.arg(from).arg(to).arg(m_coverageStep);
    queryPrometheus(m_reader, path, this, [this, to](const Result<QByteArray> &reply) {
        const Result<QList<Period>> runs =
            reply.and_then([this](const QByteArray &bytes) { return prometheus::coverageIn(bytes, m_coverageStep); });
        if (!runs) {
            finish(failure(runs.error()));
            return;
        }
        for (const Period &run : *runs) {
            if (m_observed.isEmpty() || m_observed.last().to < run.from)
                m_observed.append(run);
            // The last point of all may be up to a step before the end.
            m_observed.last().to = m_period.to - run.to < m_coverageStep ? m_period.to : run.to;
        }
        to < m_period.to ? readCoverage(to) : planSlices();
    });
}

void HistoryReader::planSlices()
{
    QList<Period> withMargins;
    for (const Period &run : std::as_const(m_observed))
        withMargins.append({run.from - m_coverageStep, run.to + m_coverageStep});
    for (qint64 day = m_period.from / secondsPerDay; day * secondsPerDay < m_period.to; ++day) {
        const Period period = periodOfDay(day).within(m_period);
        if (secondsIn(withMargins, period) > 0)
            m_slices.append({period, std::max<qint64>(period.seconds() / stepsPerSlice, 1)});
    }
    readNextSlice();
}

void HistoryReader::readNextSlice()
{
    if (m_slices.isEmpty() && !m_pods.hasPodMetrics()) {
        finish(failure(
            {Error::Incompatible, Tr::tr("It has no data about pods (from kube-state-metrics) for this period.")}));
        return;
    }
    if (m_slices.isEmpty()) {
        QList<PodUse> pods = m_pods.pods(m_observed);
        pods.removeIf([](const PodUse &use) { return holdsSharedGpus(use.team); });
        finish(PodHistory{pods, m_observed});
        return;
    }
    const prometheus::Slice slice = m_slices.takeFirst();
    const QString path = withQuery(m_base + "/api/v1/query"_L1, "query", prometheus::podsQuery(slice))
                         + u"&time=%1"_s.arg(slice.period.to);
    queryPrometheus(m_reader, path, this, [this, slice](const Result<QByteArray> &reply) {
        if (!reply && mayBeTooLarge(reply.error()) && slice.period.seconds() > shortestSlice) {
            const qint64 middle = slice.period.from + slice.period.seconds() / 2;
            m_slices.prepend({{middle, slice.period.to}, slice.step});
            m_slices.prepend({{slice.period.from, middle}, slice.step});
        } else if (const Result<void> added =
                       reply.and_then([&](const QByteArray &bytes) { return m_pods.add(bytes, slice); });
                   !added) {
            finish(failure(added.error()));
            return;
        }
        readNextSlice();
    });
}

void HistoryReader::finish(const Result<PodHistory> &history)
{
    emit published(std::make_any<Result<PodHistory>>(history));
}

} // namespace gpuperch::k8s
