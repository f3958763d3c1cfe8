#include "k8s/config/credentials.h"

#include "base/logging.h"
#include "k8s/config/credentialplugin.h"
#include "k8s/config/oidc.h"
#include "k8s/config/userentry.h"

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr int tokenFileSeconds = 60;
constexpr qint64 expiryMarginMs = 10'000;
// Every watch keeps asking, and each run of a login command may open the browser.
constexpr std::chrono::seconds firstPause = 2s;
constexpr std::chrono::seconds longestPause = 1min;
constexpr std::chrono::seconds pauseAfterGivingUp = 1h;

QDateTime longAgo()
{
    return QDateTime::fromSecsSinceEpoch(0, Qt::UTC);
}

// So that it does not run out on the way; a short life keeps most of its length.
QDateTime shortlyBefore(const QDateTime &expiry)
{
    const qint64 life = QDateTime::currentDateTimeUtc().msecsTo(expiry);
    // One that arrives expired shows a wrong clock here, so the server is left to judge.
    return life > 0 ? expiry.addMSecs(-std::min(life / 5, expiryMarginMs)) : QDateTime();
}

Identity identityIn(const Endpoint &endpoint)
{
    Identity identity{endpoint.authorization, endpoint.route.certificatePem, endpoint.route.keyPem,
                      endpoint.isRenewable() ? longAgo() : QDateTime()};
    if (!endpoint.oidc)
        return identity;
    const QDateTime expiry = expiryOf(endpoint.oidc->idToken);
    if (const Result<QByteArray> token = bearer(endpoint.oidc->idToken.toUtf8()); token && expiry.isValid()) {
        identity.authorization = *token;
        identity.expiry = expiry.addMSecs(-expiryMarginMs);
    }
    return identity;
}

Result<Identity> withTokenIn(const QString &tokenFile, Identity identity)
{
    const Result<QByteArray> fresh = readConfigFile(tokenFile).and_then(bearer);
    // The file may be in the middle of a rotation, so the old token stands in.
    identity.authorization = fresh.value_or(identity.authorization);
    identity.expiry = QDateTime::currentDateTimeUtc().addSecs(tokenFileSeconds);
    if (identity.authorization.isEmpty())
        return badInput(Tr::tr("The tokenFile %1 cannot be used. %2").arg(tokenFile, fresh.error().message));
    return identity;
}

// Without what has no bearing on a pass.
Endpoint essenceOf(Endpoint endpoint)
{
    endpoint.nameSpace.clear();
    endpoint.source = {};
    if (endpoint.oidc)
        endpoint.oidc->refreshToken.clear();
    return endpoint;
}

Endpoint withoutIdToken(Endpoint endpoint)
{
    if (endpoint.oidc)
        endpoint.oidc->idToken.clear();
    return endpoint;
}

} // namespace

Credentials::Credentials(net::NetworkThread &network, const Endpoint &endpoint, LoginActivity *activity)
    : m_network(network),
      m_activity(activity ? *activity : m_unseenActivity),
      m_endpoint(endpoint),
      m_identity(identityIn(endpoint)),
      m_files([this] { return m_endpoint.source.files; }, [this] { reread(); })
{
}

void Credentials::obtain(QObject *owner, Callback<RequestAuth> done)
{
    const auto answer = [&](const Result<RequestAuth> &auth) {
        QMetaObject::invokeMethod(owner, [done = std::move(done), auth] { done(auth); }, Qt::QueuedConnection);
    };
    const QMutexLocker lock(&m_mutex);
    if (!m_identity.expiry.isValid() || m_identity.expiry > QDateTime::currentDateTimeUtc()) {
        answer(currentAuth());
    } else if (m_failure && !m_pause.hasExpired()) {
        answer(failure(*m_failure));
    } else {
        connect(this, &Credentials::renewed, owner, std::move(done),
                static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
        if (!std::exchange(m_isRenewing, true))
            QMetaObject::invokeMethod(this, &Credentials::renew, Qt::QueuedConnection);
    }
}

void Credentials::confirm(const RequestAuth &auth)
{
    const QMutexLocker lock(&m_mutex);
    if (auth.serial == m_serial && m_identity.expiry != longAgo()) {
        m_wasRefused = false;
        m_failures = 0;
    }
}

bool Credentials::discard(const RequestAuth &auth)
{
    const QMutexLocker lock(&m_mutex);
    if (auth.serial != m_serial || m_identity.expiry == longAgo())
        return true;
    if (!m_endpoint.isRenewable() || (m_wasRefused && !m_pause.hasExpired()))
        return false;
    m_wasRefused = true;
    m_identity.expiry = longAgo();
    return true;
}

void Credentials::retry()
{
    m_files.check();
    const QMutexLocker lock(&m_mutex);
    m_pause = {};
}

Endpoint Credentials::endpoint() const
{
    const QMutexLocker lock(&m_mutex);
    return m_endpoint;
}

bool Credentials::isRenewing() const
{
    const QMutexLocker lock(&m_mutex);
    return m_isRenewing;
}

RequestAuth Credentials::currentAuth() const
{
    RequestAuth auth{m_endpoint.server, m_endpoint.route, m_endpoint.headers, m_serial};
    auth.route.certificatePem = m_identity.certificatePem;
    auth.route.keyPem = m_identity.keyPem;
    if (!m_identity.authorization.isEmpty())
        auth.headers.append("Authorization: " + m_identity.authorization);
    return auth;
}

// A file that is half written, or has lost the context, leaves things as they are.
void Credentials::reread()
{
    const Result<Kubeconfig> config = Kubeconfig::load(m_endpoint.source.explicitFile);
    if (!config || !config->contexts.contains(m_endpoint.source.context))
        return;
    const Result<Endpoint> fresh = Endpoint::of(*config, m_endpoint.source.context);
    if (!fresh) {
        // It may name a certificate that is still to be written, and so is not watched yet.
        m_files.forget();
        return;
    }
    if (essenceOf(*fresh) == essenceOf(m_endpoint)) {
        const QMutexLocker lock(&m_mutex);
        m_endpoint = *fresh;
        return;
    }
    const bool isAnother = withoutIdToken(essenceOf(*fresh)) != withoutIdToken(essenceOf(m_endpoint));
    adopt(*fresh);
    if (isAnother)
        emit replaced();
}

void Credentials::adopt(const Endpoint &endpoint)
{
    qCInfo(lcLogin) << "Taking the context" << endpoint.source.context << "from the kubeconfig.";
    // What a login under way brings was meant for the old server.
    const bool wasRenewing = std::exchange(m_renewal, nullptr) != nullptr;
    const QMutexLocker lock(&m_mutex);
    m_endpoint = endpoint;
    m_identity = identityIn(endpoint);
    ++m_serial;
    m_wasRefused = false;
    m_pause = {};
    if (wasRenewing)
        QMetaObject::invokeMethod(this, &Credentials::renew, Qt::QueuedConnection);
}

void Credentials::renew()
{
    qCInfo(lcLogin) << "Renewing the login.";
    // kubectl may have refreshed the tokens, and spent the ones known here.
    m_files.check();
    QMutexLocker lock(&m_mutex);
    Identity identity = m_identity;
    lock.unlock();

    m_renewal = std::make_unique<QObject>();
    if (!identity.expiry.isValid() || identity.expiry > QDateTime::currentDateTimeUtc()) {
        publish(identity);
    } else if (m_endpoint.plugin) {
        runCredentialPlugin(*m_endpoint.plugin, m_activity, m_renewal.get(),
                            std::bind_front(&Credentials::publish, this));
    } else if (m_endpoint.oidc) {
        refreshIdToken(m_network, *m_endpoint.oidc, m_activity, m_renewal.get(),
                       [this, identity](const Result<OidcProvider> &refreshed) {
                           publish(refreshed.and_then(std::bind_front(&Credentials::adoptTokens, this, identity)));
                       });
    } else {
        publish(withTokenIn(m_endpoint.tokenFile, identity));
    }
}

Result<Identity> Credentials::adoptTokens(Identity identity, const OidcProvider &refreshed)
{
    const QMutexLocker lock(&m_mutex);
    m_endpoint.oidc = refreshed;
    return bearer(refreshed.idToken.toUtf8()).map([&](const QByteArray &authorization) {
        identity.authorization = authorization;
        identity.expiry = expiryOf(refreshed.idToken);
        return identity;
    });
}

void Credentials::publish(const Result<Identity> &identity)
{
    // The error may quote a login command, so it stays out of the log.
    qCInfo(lcLogin) << (identity ? "The login was renewed." : "The login failed.");
    // Later, since it is the caller that goes with it.
    m_renewal->setParent(this);
    m_renewal.release()->deleteLater();
    // Under the lock, so that no caller connects between the signal and the end of the renewal.
    const QMutexLocker lock(&m_mutex);
    m_isRenewing = false;
    if (m_endpoint.tokenFile.isEmpty())
        m_pause.setRemainingTime(std::min(firstPause * (1 << std::min(m_failures++, 10)), longestPause));
    m_failure = identity ? std::nullopt : std::optional(identity.error());
    if (identity) {
        m_identity = *identity;
        m_identity.expiry = shortlyBefore(identity->expiry);
        ++m_serial;
    } else if (m_failure->kind == Error::Cancelled) {
        m_failure->kind = Error::Unauthorized;
        m_pause.setRemainingTime(pauseAfterGivingUp);
    }
    emit renewed(m_failure ? failure(*m_failure) : Result<RequestAuth>(currentAuth()));
}

} // namespace gpuperch::k8s
