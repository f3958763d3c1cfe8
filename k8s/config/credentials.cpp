#include "k8s/config/credentials.h"

#include "k8s/config/kubeconfig.h"

namespace gpuperch::k8s {
namespace {

constexpr int tokenFileSeconds = 60;

QDateTime longAgo()
{
    return QDateTime::fromSecsSinceEpoch(0, Qt::UTC);
}

} // namespace

Credentials::Credentials(const Endpoint &endpoint)
    : m_tokenFile(endpoint.tokenFile),
      m_plugin(endpoint.plugin),
      m_identity{endpoint.authorization, endpoint.route.certificatePem, endpoint.route.keyPem,
                 m_plugin || !m_tokenFile.isEmpty() ? longAgo() : QDateTime()}
{
}

void Credentials::obtain(QObject *owner, Callback<Identity> done)
{
    const QMutexLocker lock(&m_mutex);
    if (!m_identity.expiry.isValid() || m_identity.expiry > QDateTime::currentDateTimeUtc()) {
        QMetaObject::invokeMethod(
            owner, [done = std::move(done), identity = m_identity] { done(identity); }, Qt::QueuedConnection);
        return;
    }
    connect(this, &Credentials::renewed, owner, std::move(done),
            static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
    if (!std::exchange(m_isRenewing, true))
        QMetaObject::invokeMethod(this, &Credentials::renew, Qt::QueuedConnection);
}

bool Credentials::discard(const Identity &identity)
{
    if (!m_plugin && m_tokenFile.isEmpty())
        return false;
    const QMutexLocker lock(&m_mutex);
    if (identity.authorization == m_identity.authorization && identity.certificatePem == m_identity.certificatePem)
        m_identity.expiry = longAgo();
    return true;
}

void Credentials::renew()
{
    if (m_plugin) {
        runCredentialPlugin(*m_plugin, this, [this](const Result<Identity> &identity) { publish(identity); });
        return;
    }
    const Result<QByteArray> fresh = readConfigFile(m_tokenFile).and_then(bearer);
    QMutexLocker lock(&m_mutex);
    Identity identity = m_identity;
    lock.unlock();
    // The file may be in the middle of a rotation, so the old token stands in.
    identity.authorization = fresh.value_or(identity.authorization);
    identity.expiry = QDateTime::currentDateTimeUtc().addSecs(tokenFileSeconds);
    if (identity.authorization.isEmpty())
        publish(badInput(Tr::tr("The tokenFile %1 cannot be used. %2").arg(m_tokenFile, fresh.error().message)));
    else
        publish(identity);
}

void Credentials::publish(const Result<Identity> &identity)
{
    // Under the lock, so that no caller connects between the signal and the end of the renewal.
    const QMutexLocker lock(&m_mutex);
    m_identity = identity.value_or(m_identity);
    m_isRenewing = false;
    emit renewed(identity);
}

} // namespace gpuperch::k8s
