#include "models/operations/portsession.h"

#include "base/text.h"

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr int maxSilences = 50;

} // namespace

PortSession::PortSession(Forward *forward, QObject *parent) : QObject(parent), m_forward(forward)
{
    forward->setParent(this);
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
    // The connection is not kept, since the program may serve only one client at a time.
    m_forward->send({.method = "HEAD", .headers = {"Connection: close"}, .timeout = 5s}, m_attempt.get(),
                    [this](const net::Response &response) {
                        // The forward's own account of a failure comes from another thread, a moment later.
                        QTimer::singleShot(100ms, m_attempt.get(), [this, response] { readProbe(response); });
                    });
}

void PortSession::readProbe(const net::Response &response)
{
    if (response.status != 0) {
        m_forward->findEntry(m_attempt.get(), [this](const QString &entry) {
            m_entry = entry;
            setStage(Stage::Web);
        });
        return;
    }
    // Silence may be a web server that is still loading. A program that answers otherwise is not bothered again.
    const bool isSlow =
        response.failure && response.failure->kind == net::Failure::Timeout && ++m_silences < maxSilences;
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
