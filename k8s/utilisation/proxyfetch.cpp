#include "k8s/utilisation/proxyfetch.h"

#include "base/jsonlimits.h"
#include "k8s/api/apireader.h"

namespace gpuperch::k8s {

void fetchProxied(ApiReader &reader, const QString &path, std::chrono::seconds timeout, qsizetype maxBytes,
                  QObject *owner, const Callback<QByteArray> &done)
{
    auto *request = new QObject(owner);
    const auto body = std::make_shared<QByteArray>();
    const auto finish = [request, done, hasFinished = std::make_shared<bool>()](const Result<QByteArray> &result) {
        if (std::exchange(*hasFinished, true))
            return;
        request->deleteLater();
        done(result);
    };
    const auto collect = [body, maxBytes, finish](const QByteArray &chunk) {
        if (body->size() + chunk.size() > maxBytes)
            finish(failure(
                {Error::Refused, Tr::tr("Its reply is too large; the limit is %1 MiB.").arg(maxBytes / 1024 / 1024)}));
        else
            body->append(chunk);
    };
    reader.stream(path, timeout, request, collect, [body, finish](const Result<Reply> &reply) {
        if (reply) {
            finish(*body);
            return;
        }
        // The client's own messages blame the API server, which only passes the fault on.
        Error error = reply.error();
        error.detail = error.message;
        error.message = error.kind == Error::Forbidden  ? Tr::tr("You may not reach it through the cluster's proxy.")
                        : error.kind == Error::NotFound ? Tr::tr("It does not exist.")
                        : error.httpStatus != 0         ? Tr::tr("The reply had HTTP status %1.").arg(error.httpStatus)
                                                        : Tr::tr("It does not answer.");
        finish(failure(error));
    });
}

void queryPrometheus(ApiReader &reader, const QString &path, QObject *owner, const Callback<QByteArray> &done)
{
    constexpr std::chrono::seconds timeout(30);
    constexpr qsizetype maxBytes = qsizetype(64) * 1024 * 1024;
    constexpr qsizetype maxValues = 4'000'000;
    fetchProxied(reader, path, timeout, maxBytes, owner, [done](const Result<QByteArray> &reply) {
        const Result<void> fits = reply ? checkJsonLimits(*reply, maxValues) : Result<void>();
        done(fits ? reply : failure({Error::Refused, Tr::tr("Its reply was refused. %1").arg(fits.error().message)}));
    });
}

} // namespace gpuperch::k8s
