#include "models/metrics/scalarreader.h"

#include <QNetworkAccessManager>
#include <QNetworkReply>

namespace gpuperch {
namespace {

constexpr int scalarTimeoutMs = 15'000;
constexpr qint64 maxReplyMebibytes = 8;
constexpr qint64 maxReplyBytes = maxReplyMebibytes * 1024 * 1024;

} // namespace

ScalarReader::ScalarReader(Forward *forward, QNetworkAccessManager &http, ScalarChooser choose)
    : m_forward(forward), m_http(http), m_choose(std::move(choose))
{
    forward->setParent(this);
    connect(forward, &Forward::connectionFailed, this, [this](const Error &error) {
        // A port that is still closed is just how starting looks.
        if (error.kind != Error::Refused)
            m_refusal = error;
    });
}

ScalarReader::~ScalarReader()
{
    cancel();
}

void ScalarReader::read(Done done)
{
    cancel();
    m_done = std::move(done);
    get(u"tags"_s, {}, &ScalarReader::takeKeys);
}

void ScalarReader::cancel()
{
    if (QNetworkReply *reply = std::exchange(m_reply, nullptr)) {
        reply->disconnect(this);
        reply->abort();
        reply->deleteLater();
    }
    m_done = nullptr;
    m_body.clear();
    m_reading = {};
}

void ScalarReader::get(const QString &endpoint, const QString &query, void (ScalarReader::*take)(const QByteArray &))
{
    QUrl url(u"http://127.0.0.1"_s);
    url.setPort(m_forward->localPort());
    url.setPath(m_forward->status().pathPrefix + "/data/plugin/scalars/"_L1 + endpoint);
    url.setQuery(query);
    QNetworkRequest request(url);
    request.setTransferTimeout(scalarTimeoutMs);
    // A pod must not be able to send this computer anywhere else.
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);

    QNetworkReply *reply = m_http.get(request);
    reply->setReadBufferSize(maxReplyBytes);
    m_reply = reply;
    connect(reply, &QNetworkReply::readyRead, this, [this, reply] {
        m_body += reply->readAll();
        if (m_body.size() > maxReplyBytes)
            finish(Error{Error::Incompatible,
                         Tr::tr("TensorBoard's reply is over %1 MiB. Open TensorBoard to see this scalar.")
                             .arg(maxReplyMebibytes)});
    });
    connect(reply, &QNetworkReply::finished, this, [this, reply, take] {
        m_reply.clear();
        reply->deleteLater();
        if (reply->error() != QNetworkReply::NoError
            || reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt() != 200) {
            finish(errorOf(*reply));
            return;
        }
        m_refusal.reset();
        (this->*take)(std::exchange(m_body, {}));
    });
}

void ScalarReader::takeKeys(const QByteArray &body)
{
    const Result<QList<ScalarKey>> keys = parseScalarKeys(body);
    if (!keys) {
        finish(keys.error());
        return;
    }
    m_reading.keys = *keys;
    m_unread = m_choose(*keys);
    readNextSeries();
}

void ScalarReader::takePoints(const QByteArray &body)
{
    const Result<ScalarPoints> points = parseScalarPoints(body);
    if (!points) {
        finish(points.error());
        return;
    }
    const ScalarKey key = m_unread.takeFirst();
    if (!points->isEmpty())
        m_reading.series.append({key, *points});
    readNextSeries();
}

void ScalarReader::readNextSeries()
{
    if (m_unread.isEmpty())
        finish(std::nullopt);
    else
        get(u"scalars"_s, scalarQuery(m_unread.first()), &ScalarReader::takePoints);
}

void ScalarReader::finish(const std::optional<Error> &error)
{
    const ScalarReading reading{m_reading.keys, m_reading.series, error};
    const Done done = m_done;
    cancel();
    done(reading);
}

Error ScalarReader::errorOf(const QNetworkReply &reply) const
{
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (status != 0 && status != 200)
        return {Error::Refused, Tr::tr("TensorBoard answered with HTTP status %1.").arg(status), {}, status};
    return m_refusal.value_or(Error{Error::Unreachable, Tr::tr("Waiting for TensorBoard to answer.")});
}

} // namespace gpuperch
