#pragma once

#include <QByteArrayList>
#include <QMultiHash>
#include <QString>
#include <QUrl>

#include <chrono>
#include <optional>

namespace gpuperch::net {

/// How to reach a server, and whom to trust there.
struct Route
{
    QByteArray authorityPem; ///< Replaces the system's roots when set.
    bool verifiesServer = true;
    QString serverName; ///< The name to send and verify in TLS, where it differs from the URL's host.
    QString proxyUrl;   ///< Overrides the environment's proxy when set.
    QByteArray certificatePem;
    QByteArray keyPem;
    bool compresses = true;

    bool operator==(const Route &) const = default;
};

/// The usual limit for a reply that is collected, after decompression.
inline constexpr qsizetype maxBodyMebibytes = 128;

struct Request
{
    QByteArray method = "GET";
    QUrl url;
    QByteArrayList headers; ///< Whole "Name: value" lines.
    QByteArray body;
    Route route;
    bool negotiates = false; ///< Logs in with the user's Kerberos ticket (SPNEGO).
    std::chrono::seconds timeout{30};
    std::chrono::seconds silenceLimit{0}; ///< If set, it also fails once nothing has arrived for this long.
    qsizetype maxBodyBytes = maxBodyMebibytes * 1024 * 1024; ///< The limit for a reply that is not streamed.
    /// If set, only a reply whose content type begins with this is streamed, and any other is collected.
    QByteArray streamedType;
    /// The request's name in the log. Unlike the URL, it must hold no secret. If it is empty, nothing is logged.
    QString logName;
};

/// Why no complete reply arrived.
struct Failure
{
    enum Kind {
        UnknownHost,
        NoConnection,
        NoTls,
        NoProxy,
        ProxyWantsLogin,
        ProxyRefused,
        Untrusted,
        WrongName,
        BadIdentity,
        Timeout,
        TooLarge,
        Dropped,
    };

    Kind kind = Dropped;
    QString message;
    QString proxy; ///< The proxy that was used, without its password.
};

struct Response
{
    int status = 0;
    QMultiHash<QByteArray, QByteArray> headers; ///< By lower-case name.
    QByteArray body;
    std::optional<Failure> failure;

    [[nodiscard]] bool succeeded() const { return !failure && status >= 200 && status < 300; }

    /// Takes one line of the reply's head. A status line starts afresh, since a proxy's reply may come first.
    void addHeadLine(const QByteArray &line)
    {
        if (line.startsWith("HTTP/")) {
            status = line.split(' ').value(1).trimmed().toInt();
            headers.clear();
        } else if (const qsizetype colon = line.indexOf(':'); colon > 0) {
            headers.insert(line.first(colon).toLower(), line.sliced(colon + 1).trimmed());
        }
    }
};

} // namespace gpuperch::net
