#include "yarn/jobs/nodelogs.h"

#include "base/json.h"
#include "yarn/api/replies.h"
#include "yarn/api/restclient.h"

#include <QRegularExpression>

namespace gpuperch::yarn {

namespace {

QString logsPath(const Instance &instance)
{
    return u"/ws/v1/node/containers/%1/logs"_s.arg(QString::fromLatin1(QUrl::toPercentEncoding(instance.id)));
}

Error logsGone(const Instance &instance)
{
    return {Error::NotFound,
            Tr::tr("%1 no longer has this log. If the cluster collects logs, try: yarn logs -containerId %2")
                .arg(instance.node.host(), instance.id)};
}

// 307 leads to a log server, which is not one that the user has named.
Error aboutLogs(const Instance &instance, const Error &error)
{
    return QList{307, 404, 503}.contains(error.httpStatus) ? logsGone(instance) : error;
}

} // namespace

void listLogs(RestClient &client, const Instance &instance, QObject *owner, const Callback<QMap<QString, qint64>> &done)
{
    client.getFromNode(instance.node, logsPath(instance), owner, [=](const Result<QByteArray> &body) {
        const Result<Json> reply = body.and_then(parseReply);
        QMap<QString, qint64> sizes;
        for (const Json &place : objectsIn(valueAt(reply.value_or(Json::object()), "containerLogsInfo"))) {
            for (const Json &file : objectsIn(valueAt(place, "containerLogInfo")))
                sizes.insert(textAt(file, "fileName"), numberIn(valueAt(file, "fileSize")));
        }
        if (sizes.isEmpty())
            done(failure(reply ? logsGone(instance) : aboutLogs(instance, reply.error())));
        else
            done(sizes);
    });
}

void fetchLogTail(RestClient &client, const Instance &instance, const QString &file, qint64 bytes, QObject *owner,
                  const Callback<LogTail> &done)
{
    const QString path = logsPath(instance) + u'/' + QString::fromLatin1(QUrl::toPercentEncoding(file)) + "?size=-"_L1
                         + QString::number(bytes);
    client.getFromNode(instance.node, path, owner, [=](const Result<QByteArray> &reply) {
        done(reply ? unwrapLog(*reply, bytes) : failure(aboutLogs(instance, reply.error())));
    });
}

// By its length, since the program may have printed anything, a trailer included.
Result<LogTail> unwrapLog(const QByteArray &reply, qint64 bytes)
{
    static const QRegularExpression header(uR"(\nLogLength:(\d{1,18})\nLogContents:\n)"_s);
    const QRegularExpressionMatch match = header.match(QString::fromLatin1(reply.left(4096)));
    const qint64 length = match.captured(1).toLongLong();
    const qint64 sent = std::min(length, bytes);
    if (!match.hasMatch() || reply.size() - match.capturedEnd() < sent)
        return failure({Error::Refused, Tr::tr("The node could not read the log. Try again."),
                        oneLine(QString::fromUtf8(reply.left(300)))});
    return LogTail{length - sent, reply.sliced(match.capturedEnd(), sent)};
}

} // namespace gpuperch::yarn
