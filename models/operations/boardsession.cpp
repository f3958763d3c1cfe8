#include "models/operations/boardsession.h"

#include "base/json.h"

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

constexpr auto eagerInterval = 500ms;
constexpr auto steadyInterval = 3s;
constexpr auto probeTimeout = 8s;
constexpr qint64 maxProbeBytes = 16 * 1024 * 1024;

BoardSession::Stage stageOf(ForwardStatus::Stage stage)
{
    using Stage = BoardSession::Stage;
    switch (stage) {
    case ForwardStatus::Locating:
        return Stage::Locating;
    case ForwardStatus::Scheduling:
        return Stage::Scheduling;
    case ForwardStatus::Pulling:
        return Stage::Pulling;
    case ForwardStatus::Starting:
    case ForwardStatus::Open:
        return Stage::Starting;
    case ForwardStatus::Ended:
        return Stage::Ended;
    }
    Q_UNREACHABLE();
}

} // namespace

BoardSession::BoardSession(Forward *forward, QObject *parent) : QObject(parent), m_forward(forward)
{
    forward->setParent(this);
    m_nextProbe.setSingleShot(true);

    connect(&m_nextProbe, &QTimer::timeout, this, &BoardSession::probe);
    connect(forward, &Forward::statusChanged, this, &BoardSession::followForward);
    connect(forward, &Forward::connectionFailed, this, [this](const Error &error) {
        // A port that is still closed is just how starting looks.
        if (error.kind != Error::Refused)
            m_refusal = error;
    });
    followForward();
}

void BoardSession::followForward()
{
    m_probe.reset();
    m_nextProbe.stop();
    m_refusal.reset();
    m_complaint.reset();
    const ForwardStatus &far = m_forward->status();
    if (far.stage == ForwardStatus::Open) {
        setStatus({Stage::Starting, Tr::tr("Waiting for TensorBoard to answer.")});
        probe();
    } else {
        setStatus({stageOf(far.stage), far.message, far.error});
    }
}

void BoardSession::probe()
{
    m_probe = std::make_unique<QObject>();
    m_forward->send({.url = QUrl(u"data/runs"_s), .timeout = probeTimeout, .maxBodyBytes = maxProbeBytes},
                    m_probe.get(), std::bind_front(&BoardSession::readProbe, this));
}

void BoardSession::readProbe(const net::Response &response)
{
    const Json runs = parseJson(response.body);
    const bool answered = response.succeeded() && runs.is_array();
    m_nextProbe.start(m_refusal || (answered && !asArray(runs).empty()) ? steadyInterval : eagerInterval);

    if (!answered) {
        setStatus({Stage::Starting, Tr::tr("Waiting for TensorBoard to answer."), m_refusal});
        return;
    }
    m_refusal.reset();
    if (!asArray(runs).empty()) {
        setStatus({Stage::Live});
        return;
    }
    if (m_nextLookAtLog.hasExpired()) {
        m_nextLookAtLog.setRemainingTime(steadyInterval);
        m_forward->findLogError(this, [this](const Error &complaint) { m_complaint = complaint; });
    }
    setStatus({Stage::NoData, Tr::tr("No event files yet in %1.").arg(logDir()), m_complaint});
}

void BoardSession::setStatus(const Status &status)
{
    if (std::exchange(m_status, status) != status)
        emit statusChanged();
}

} // namespace gpuperch
