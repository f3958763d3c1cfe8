#include "net/easyhandle.h"

#include "net/multihandle.h"
#include "net/proxy.h"

using namespace Qt::StringLiterals;

#include <QFile>

namespace gpuperch::net {
namespace {

constexpr long connectTimeoutSeconds = 10;
constexpr long keepAliveSeconds = 5;

long numberOf(CURL *easy, CURLINFO what)
{
    long number = 0;
    curl_easy_getinfo(easy, what, &number);
    return number;
}

Failure::Kind failureKind(CURL *easy, CURLcode code, bool hasProxy)
{
    if (const long tunnelStatus = numberOf(easy, CURLINFO_HTTP_CONNECTCODE); tunnelStatus >= 300)
        return tunnelStatus == 407 ? Failure::ProxyWantsLogin : Failure::ProxyRefused;
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
        return Failure::UnknownHost;
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
        return hasProxy ? Failure::NoProxy : Failure::NoConnection;
    case CURLE_SSL_CONNECT_ERROR:
        return Failure::NoTls;
    case CURLE_PROXY: {
        const long cause = numberOf(easy, CURLINFO_PROXY_ERROR);
        return cause == CURLPX_NO_AUTH || cause == CURLPX_USER_REJECTED ? Failure::ProxyWantsLogin
                                                                        : Failure::ProxyRefused;
    }
    case CURLE_PEER_FAILED_VERIFICATION:
        // OpenSSL has a code above 1 for each fault of a chain; names are libcurl's own check.
        return numberOf(easy, CURLINFO_SSL_VERIFYRESULT) > 1 || numberOf(easy, CURLINFO_PROXY_SSL_VERIFYRESULT) > 1
                   ? Failure::Untrusted
                   : Failure::WrongName;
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

/// Returns the system's file of certificate authorities if libcurl's own is missing, as in the relocatable archive.
const char *replacementAuthorities()
{
    static const char *const found = []() -> const char * {
        const char *own = curl_version_info(CURLVERSION_NOW)->cainfo;
        if (!own || QFile::exists(QFile::decodeName(own)))
            return nullptr;
        for (const char *path :
             {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
            if (QFile::exists(QFile::decodeName(path)))
                return path;
        }
        return nullptr;
    }();
    return found;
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
    setProxy(request);
    setTrust(request.route);
    if (request.negotiates) {
        set(CURLOPT_HTTPAUTH, static_cast<long>(CURLAUTH_NEGOTIATE));
        set(CURLOPT_USERPWD, ":");
    }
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
    return {failureKind(m_easy, code, !m_proxy.isEmpty()),
            QString::fromUtf8(m_errorText[0] ? m_errorText.data() : curl_easy_strerror(code)), m_proxy};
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
}

void EasyHandle::setProxy(const Request &request)
{
    const QUrl proxy = proxyFor(request.url, request.route);
    m_proxy = proxy.toString(QUrl::RemoveUserInfo);
    // Like kubectl, let a SOCKS proxy resolve names.
    set(CURLOPT_PROXY, proxy.toEncoded(QUrl::RemoveUserInfo).replace("socks5://", "socks5h://").constData());
    set(CURLOPT_NOPROXY, "");
    // Apart from the URL, which libcurl's messages may quote.
    if (!proxy.userName().isEmpty()) {
        set(CURLOPT_PROXYUSERNAME, proxy.userName().toUtf8().constData());
        set(CURLOPT_PROXYPASSWORD, proxy.password().toUtf8().constData());
    }
}

// As with kubectl, a proxy that speaks TLS is trusted on the same terms as the server.
void EasyHandle::setTrust(const Route &route)
{
    if (!route.verifiesServer) {
        for (const CURLoption check : {CURLOPT_SSL_VERIFYPEER, CURLOPT_SSL_VERIFYHOST, CURLOPT_PROXY_SSL_VERIFYPEER,
                                       CURLOPT_PROXY_SSL_VERIFYHOST})
            set(check, 0L);
    }
    if (!route.authorityPem.isEmpty()) {
        setPem(CURLOPT_CAINFO_BLOB, route.authorityPem);
        setPem(CURLOPT_PROXY_CAINFO_BLOB, route.authorityPem);
        set(CURLOPT_CAINFO, nullptr);
        set(CURLOPT_CAPATH, nullptr);
    } else if (const char *bundle = replacementAuthorities()) {
        set(CURLOPT_CAINFO, bundle);
        set(CURLOPT_PROXY_CAINFO, bundle);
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
