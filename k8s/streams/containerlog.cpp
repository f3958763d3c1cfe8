#include "k8s/streams/containerlog.h"

#include "base/text.h"
#include "k8s/api/resource.h"

#include <QDateTime>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// A quiet log looks like a dead link, so it is read afresh now and then.
constexpr auto longestReading = 5min;

QString logErrorAdvice(const Error &error)
{
    return error.kind == Error::Forbidden
               ? Tr::tr("You may not read logs here. Ask an admin for the permission “get” on pods/log.")
               : error.message;
}

} // namespace

void ContainerLog::read(bool follows, const PieceHandler &onPieces, const Callback<void> &done)
{
    QString path = withQuery(resource::pods.path(m_place.nameSpace, m_place.pod) + "/log?timestamps=true"_L1,
                             "container", m_place.container);
    path += follows ? "&follow=true"_L1 : ""_L1;
    path += m_query.isPrevious ? "&previous=true"_L1 : ""_L1;
    const qint64 resumeFrom = m_cursor.resumeFrom();
    if (const qint64 since = std::max(resumeFrom, m_query.since); since > 0)
        path = withQuery(path, "sinceTime", QDateTime::fromSecsSinceEpoch(since, Qt::UTC).toString(Qt::ISODate));
    if (resumeFrom == 0 && m_query.tailLines >= 0 && (!m_hasRead || m_query.tailLines == 0))
        path = withQuery(path, "tailLines", QString::number(m_query.tailLines));

    m_cursor.beginReading();
    m_wasAnswered = false;
    const auto take = [this, onPieces](const QByteArray &chunk) {
        m_wasAnswered = true;
        if (const QList<LogPiece> pieces = m_cursor.read(chunk); !pieces.isEmpty())
            onPieces(pieces);
    };
    m_reader.stream(path, longestReading, &m_requests, take, [this, follows, done](const Result<Reply> &reply) {
        m_hasRead |= reply.has_value();
        if (!reply && !(follows && m_wasAnswered))
            done(failure(
                {reply.error().kind, logErrorAdvice(reply.error()), reply.error().detail, reply.error().httpStatus}));
        else if (reply && m_cursor.resumeFrom() == 0 && !m_cursor.remark().isEmpty())
            done(failure({Error::NotFound, Tr::tr("The node no longer has the log of %1.").arg(m_place.pod),
                          m_cursor.remark()}));
        else
            done({});
    });
}

} // namespace gpuperch::k8s
