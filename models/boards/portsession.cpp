#include "models/boards/portsession.h"

#include "models/text.h"

#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr int maxSilences = 50;

} // namespace

PortSession::PortSession(Forward *forward, QObject *parent)
    : QObject(parent), m_forward(forward), m_http(new QNetworkAccessManager(this))
{
    forward->setParent(this);
    m_http->setProxy(QNetworkProxy::NoProxy);
    m_http->setTransferTimeout(5000);
    m_http->setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy);
    m_nextProbe.setSingleShot(true);
    connect(&m_nextProbe, &QTimer::timeout, this, &PortSession::probe);
    connect(forward, &Forward::statusChanged, this, &PortSession::followForward);
    connect(forward, &Forward::connectionFailed, this, [this](const Error &error) {
        m_wasTurnedAway = true;
        m_refusal = error.kind == Error::Refused ? std::nullopt : std::optional(error);
    });
    followForward();
}

QString PortSession::address() const
{
    return "127.0.0.1:"_L1 + QString::number(m_forward->localPort());
}

QUrl PortSession::url() const
{
    return QUrl("http://"_L1 + address() + m_entry);
}

void PortSession::followForward()
{
    m_attempt.reset();
    m_nextProbe.stop();
    const ForwardStatus::Stage stage = m_forward->status().stage;
    if (stage == ForwardStatus::Open)
        probe();
    setStage(stage == ForwardStatus::Open    ? Stage::Silent
             : stage == ForwardStatus::Ended ? Stage::Ended
                                             : Stage::Waiting);
}

void PortSession::probe()
{
    m_wasTurnedAway = false;
    m_refusal.reset();
    m_attempt = std::make_unique<QObject>();
    QNetworkReply *reply = m_http->head(QNetworkRequest(QUrl("http://"_L1 + address())));
    reply->setParent(m_attempt.get());
    // The forward's own account of a failure comes from another thread, a moment later.
    connect(reply, &QNetworkReply::finished, reply,
            [this, reply] { QTimer::singleShot(100ms, reply, [this, reply] { readProbe(reply); }); });
}

void PortSession::readProbe(QNetworkReply *reply)
{
    if (reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).isValid()) {
        m_forward->findEntry(m_attempt.get(), [this](const QString &entry) {
            m_entry = entry;
            setStage(Stage::Web);
        });
        return;
    }
    // Silence may be a web server that is still loading. A program that answers otherwise is not bothered again.
    const bool isSlow = reply->error() == QNetworkReply::OperationCanceledError && ++m_silences < maxSilences;
    if (m_wasTurnedAway || isSlow)
        m_nextProbe.start(1s);
    setStage(m_wasTurnedAway ? Stage::Silent : Stage::NotWeb);
}

void PortSession::setStage(Stage stage)
{
    m_stage = stage;
    emit changed();
}

} // namespace gpuperch
