#include "models/feeds/boardscalarreader.h"

namespace gpuperch {
namespace {

constexpr qint64 maxReplyMebibytes = 8;
constexpr qint64 maxReplyBytes = maxReplyMebibytes * 1024 * 1024;

} // namespace

BoardScalarReader::BoardScalarReader(Forward *forward, ScalarChooser choose)
    : m_forward(forward), m_choose(std::move(choose))
{
    forward->setParent(this);
    connect(forward, &Forward::connectionFailed, this, [this](const Error &error) {
        // A port that is still closed is just how starting looks.
        if (error.kind != Error::Refused)
            m_refusal = error;
    });
}

void BoardScalarReader::plan(Steps &steps, ScalarReading &reading)
{
    const auto readSeries = [this, &steps, &reading](const ScalarKey &key, const Callback<void> &next) {
        get(u"scalars"_s, scalarQuery(key), &steps, [&reading, key, next](const Result<QByteArray> &body) {
            next(body.and_then(parseScalarPoints).map([&](const ScalarPoints &points) {
                if (!points.isEmpty())
                    reading.series.append({key, points});
            }));
        });
    };
    steps.add([=, this, &steps, &reading](const Callback<void> &next) {
        get(u"tags"_s, {}, &steps, [=, this, &steps, &reading](const Result<QByteArray> &body) {
            next(body.and_then(parseScalarKeys).map([&](const QList<ScalarKey> &keys) {
                for (const ScalarKey &key : m_choose(reading.keys = keys))
                    steps.add(std::bind_front(readSeries, key));
            }));
        });
    });
}

void BoardScalarReader::get(const QString &endpoint, const QString &query, QObject *owner,
                            const Callback<QByteArray> &done)
{
    QUrl url("data/plugin/scalars/"_L1 + endpoint);
    url.setQuery(query);
    m_forward->send({.url = url,
                     .timeout = std::chrono::minutes(5),
                     .silenceLimit = std::chrono::seconds(15),
                     .maxBodyBytes = maxReplyBytes},
                    owner, [this, done](const net::Response &response) {
                        if (response.failure || response.status != 200) {
                            done(failure(errorOf(response)));
                            return;
                        }
                        m_refusal.reset();
                        done(response.body);
                    });
}

Error BoardScalarReader::errorOf(const net::Response &response) const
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
