#pragma once

#include "net/request.h"

#include <curl/curl.h>

#include <array>
#include <functional>

namespace gpuperch::net {

class MultiHandle;

/// One libcurl transfer with a request's route and headers applied: all that HTTP and WebSocket share. Redirects are
/// never followed, so credentials go only to the server in the request. It is used on the network thread, and `multi`
/// must outlive it.
class EasyHandle
{
public:
    EasyHandle(MultiHandle &multi, const Request &request);
    ~EasyHandle();
    Q_DISABLE_COPY_MOVE(EasyHandle)

    template <typename T>
    void set(CURLoption option, T value)
    {
        curl_easy_setopt(m_easy, option, value);
    }

    void start(const std::function<void(CURLcode)> &done);
    [[nodiscard]] Failure failure(CURLcode code) const;
    [[nodiscard]] CURL *get() const { return m_easy; }

private:
    void setAddress(const Request &request);
    void setProxy(const Request &request);
    void setTrust(const Route &route);
    void setPem(CURLoption option, QByteArray pem);

    MultiHandle &m_multi;
    CURL *m_easy;
    QString m_proxy;
    curl_slist *m_headers = nullptr;
    curl_slist *m_connectTo = nullptr;
    std::array<char, CURL_ERROR_SIZE> m_errorText{};
};

/// Returns the value of the Host header for `url`.
[[nodiscard]] QByteArray hostHeaderValue(const QUrl &url);

} // namespace gpuperch::net
