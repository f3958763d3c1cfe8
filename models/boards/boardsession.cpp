#include "models/boards/boardsession.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

constexpr auto eagerInterval = 500ms;
constexpr auto steadyInterval = 3s;
constexpr int probeTimeoutMs = 8000;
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

BoardSession::BoardSession(Forward *forward, QObject *parent)
    : QObject(parent), m_forward(forward), m_http(new QNetworkAccessManager(this))
{
    forward->setParent(this);
    m_http->setProxy(QNetworkProxy::NoProxy);
    m_http->setTransferTimeout(probeTimeoutMs);
    // A pod must not be able to send this computer anywhere else.
    m_http->setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy);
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

QUrl BoardSession::url() const
{
    QUrl url(u"http://127.0.0.1"_s);
    url.setPort(m_forward->localPort());
    url.setPath(m_forward->status().pathPrefix + u'/');
    return url;
}

void BoardSession::followForward()
{
    delete m_probe;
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
    QNetworkReply *reply = m_http->get(QNetworkRequest(url().resolved(QUrl(u"data/runs"_s))));
    reply->setReadBufferSize(maxProbeBytes);
    m_probe = reply;
    connect(reply, &QNetworkReply::finished, this, [this, reply] { readProbe(reply); });
}

void BoardSession::readProbe(QNetworkReply *reply)
{
    m_probe.clear();
    reply->deleteLater();
    const QJsonDocument runs = QJsonDocument::fromJson(reply->isOpen() ? reply->readAll() : QByteArray());
    const bool answered = reply->error() == QNetworkReply::NoError && runs.isArray();
    m_nextProbe.start(m_refusal || (answered && !runs.array().isEmpty()) ? steadyInterval : eagerInterval);

    if (!answered) {
        setStatus({Stage::Starting, Tr::tr("Waiting for TensorBoard to answer."), m_refusal});
        return;
    }
    m_refusal.reset();
    if (!runs.array().isEmpty()) {
        setStatus({Stage::Live});
        return;
    }
    if (m_nextLookAtLog.hasExpired()) {
        m_nextLookAtLog.setRemainingTime(steadyInterval);
        m_forward->findComplaint(this, [this](const Error &complaint) { m_complaint = complaint; });
    }
    setStatus({Stage::NoData, Tr::tr("No event files yet in %1.").arg(logDir()), m_complaint});
}

void BoardSession::setStatus(const Status &status)
{
    if (std::exchange(m_status, status) != status)
        emit statusChanged();
}

} // namespace gpuperch
