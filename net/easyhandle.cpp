#include "net/easyhandle.h"

#include "net/multihandle.h"

#include <QHostAddress>

using namespace Qt::StringLiterals;

namespace gpuperch::net {
namespace {

constexpr long connectTimeoutSeconds = 10;
constexpr long keepAliveSeconds = 5;

Failure::Kind failureKind(CURLcode code)
{
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
        return Failure::UnknownHost;
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_PROXY:
        return Failure::NoConnection;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return Failure::Untrusted;
    case CURLE_SSL_CERTPROBLEM:
        return Failure::BadIdentity;
    case CURLE_OPERATION_TIMEDOUT:
        return Failure::Timeout;
    case CURLE_WRITE_ERROR:
        return Failure::TooLarge;
    default:
        return Failure::Dropped;
    }
}

} // namespace

QByteArray hostHeaderValue(const QUrl &url)
{
    return url.adjusted(QUrl::RemoveUserInfo).authority(QUrl::FullyEncoded).toLatin1();
}

EasyHandle::EasyHandle(MultiHandle &multi, const Request &request) : m_multi(multi), m_easy(curl_easy_init())
{
    set(CURLOPT_ERRORBUFFER, m_errorText.data());
    set(CURLOPT_NOSIGNAL, 1L);
    // With a connection to each request, a timeout discards a dead link instead of leaving it shared and stuck.
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_CONNECTTIMEOUT, connectTimeoutSeconds);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_TCP_KEEPIDLE, keepAliveSeconds * 3);
    set(CURLOPT_TCP_KEEPINTVL, keepAliveSeconds);

    setAddress(request);
    setTrust(request.route);
    for (const QByteArray &header : request.headers)
        m_headers = curl_slist_append(m_headers, header.constData());
    set(CURLOPT_HTTPHEADER, m_headers);
}

EasyHandle::~EasyHandle()
{
    m_multi.remove(m_easy);
    curl_easy_cleanup(m_easy);
    curl_slist_free_all(m_headers);
    curl_slist_free_all(m_connectTo);
}

void EasyHandle::start(const std::function<void(CURLcode)> &done)
{
    m_multi.add(m_easy, done);
}

Failure EasyHandle::failure(CURLcode code) const
{
    return {failureKind(code), QString::fromUtf8(m_errorText[0] ? m_errorText.data() : curl_easy_strerror(code))};
}

void EasyHandle::setAddress(const Request &request)
{
    QUrl url = request.url;
    if (!request.route.serverName.isEmpty()) {
        // libcurl takes the TLS name from the URL, so the real host moves to CONNECT_TO and the Host header.
        const QByteArray host = hostHeaderValue(url);
        m_connectTo = curl_slist_append(nullptr, ("::" + host + (url.port() < 0 ? ":" : "")).constData());
        m_headers = curl_slist_append(m_headers, ("Host: " + host).constData());
        set(CURLOPT_CONNECT_TO, m_connectTo);
        url.setHost(request.route.serverName);
    }
    set(CURLOPT_URL, url.toEncoded().constData());

    if (!request.route.proxyUrl.isEmpty()) {
        set(CURLOPT_PROXY, request.route.proxyUrl.toUtf8().constData());
        set(CURLOPT_NOPROXY, "");
    } else if (request.url.host() == "localhost"_L1 || QHostAddress(request.url.host()).isLoopback()) {
        set(CURLOPT_PROXY, "");
    }
}

void EasyHandle::setTrust(const Route &route)
{
    if (!route.verifiesServer) {
        set(CURLOPT_SSL_VERIFYPEER, 0L);
        set(CURLOPT_SSL_VERIFYHOST, 0L);
    }
    if (!route.authorityPem.isEmpty()) {
        setPem(CURLOPT_CAINFO_BLOB, route.authorityPem);
        set(CURLOPT_CAINFO, nullptr);
        set(CURLOPT_CAPATH, nullptr);
    }
    if (!route.certificatePem.isEmpty()) {
        setPem(CURLOPT_SSLCERT_BLOB, route.certificatePem);
        setPem(CURLOPT_SSLKEY_BLOB, route.keyPem);
        // OpenSSL would otherwise ask the terminal for an encrypted key's passphrase, and block this thread.
        set(CURLOPT_KEYPASSWD, "");
    }
}

void EasyHandle::setPem(CURLoption option, QByteArray pem)
{
    curl_blob blob{pem.data(), static_cast<size_t>(pem.size()), CURL_BLOB_COPY};
    set(option, &blob);
}

} // namespace gpuperch::net
