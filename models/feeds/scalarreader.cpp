#include "models/feeds/scalarreader.h"

namespace gpuperch {
namespace {

constexpr qint64 maxReplyMebibytes = 8;
constexpr qint64 maxReplyBytes = maxReplyMebibytes * 1024 * 1024;

} // namespace

ScalarReader::ScalarReader(Forward *forward, ScalarChooser choose) : m_forward(forward), m_choose(std::move(choose))
{
    forward->setParent(this);
    connect(forward, &Forward::connectionFailed, this, [this](const Error &error) {
        // A port that is still closed is just how starting looks.
        if (error.kind != Error::Refused)
            m_refusal = error;
    });
}

void ScalarReader::read(Done done)
{
    cancel();
    m_done = std::move(done);
    get(u"tags"_s, {}, &ScalarReader::takeKeys);
}

void ScalarReader::cancel()
{
    m_request.reset();
    m_done = nullptr;
    m_reading = {};
}

void ScalarReader::get(const QString &endpoint, const QString &query, void (ScalarReader::*take)(const QByteArray &))
{
    QUrl url("data/plugin/scalars/"_L1 + endpoint);
    url.setQuery(query);
    m_request = std::make_unique<QObject>();
    m_forward->send({.url = url,
                     .timeout = std::chrono::minutes(5),
                     .silenceLimit = std::chrono::seconds(15),
                     .maxBodyBytes = maxReplyBytes},
                    m_request.get(), [this, take](const net::Response &response) {
                        if (response.failure || response.status != 200) {
                            finish(errorOf(response));
                            return;
                        }
                        m_refusal.reset();
                        (this->*take)(response.body);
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

Error ScalarReader::errorOf(const net::Response &response) const
{
    if (response.failure && response.failure->kind == net::Failure::TooLarge)
        return {
            Error::Incompatible,
            Tr::tr("TensorBoard's reply is over %1 MiB. Open TensorBoard to see this scalar.").arg(maxReplyMebibytes)};
    const int status = response.status;
    if (status != 0 && status != 200)
        return {Error::Refused, Tr::tr("TensorBoard answered with HTTP status %1.").arg(status), {}, status};
    return m_refusal.value_or(Error{Error::Unreachable, Tr::tr("Waiting for TensorBoard to answer.")});
}

} // namespace gpuperch
