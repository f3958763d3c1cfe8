#include "yarn/jobs/yarnlogs.h"

#include "base/json.h"
#include "yarn/api/poller.h"
#include "yarn/jobs/inspection.h"
#include "yarn/jobs/nodelogs.h"

#include <QDateTime>
#include <QPointer>

using namespace std::chrono_literals;

namespace gpuperch::yarn {

namespace {

constexpr qint64 maxFetchedMebibytes = 64;
// For what is written between asking a file's size and reading it.
constexpr qint64 slackBytes = 16 * 1024;
constexpr qint64 bytesPerLine = 512;
constexpr qsizetype maxTailBytes = 64 * 1024;

QByteArray lastLinesOf(const QByteArray &text, int count)
{
    qsizetype lineEnd = text.endsWith('\n') ? text.size() - 1 : text.size();
    for (int line = 0; line < count && lineEnd >= 0; ++line)
        lineEnd = lineEnd == 0 ? -1 : text.lastIndexOf('\n', lineEnd - 1);
    return text.mid(lineEnd + 1);
}

class PolledLog : public LogStream
{
public:
    PolledLog(RestClient &client, JobRef job, LogQuery query, QObject *owner)
        : LogStream(owner), m_client(client), m_job(std::move(job)), m_query(std::move(query))
    {
        new Poller(2s, std::bind_front(&PolledLog::poll, this), this);
    }

private:
    struct Request
    {
        Instance instance;
        QString file; ///< Empty to list the files.
        qint64 bytes = 0;
    };

    void poll(const std::function<void(bool)> &done)
    {
        m_endRound = done;
        m_trouble.reset();
        if (m_query.isPrevious || m_query.since > 0) {
            emit finished(badInput(m_query.isPrevious ? Tr::tr("YARN keeps no previous attempt's log.")
                                                      : Tr::tr("YARN's logs have no times. Use --tail.")));
            return;
        }
        // Its containers are looked up again only when their number or its state has changed.
        findApplication(m_client, m_job, Depth::Report, this, [this](const Result<Application> &report) {
            if (!report) {
                m_trouble = report.error();
                conclude();
            } else if (report->state == m_application.state && report->containerCount == m_application.containerCount
                       && m_areNamed) {
                readAll();
            } else {
                m_job.id = report->id;
                inspect(m_client, *report, Depth::Past, this, std::bind_front(&PolledLog::takeApplication, this));
            }
        });
    }

    void takeApplication(const Application &application)
    {
        m_application = application;
        m_areNamed =
            !application.isService() || std::ranges::none_of(application.instances, &QString::isEmpty, &Instance::name);
        m_sources = application.instances;
        std::ranges::sort(m_sources, {}, &Instance::title);
        if (!m_query.replica.isEmpty()) {
            m_sources.append(application.master);
            m_sources.removeIf(
                [this](const Instance &each) { return each.id != m_query.replica && each.name != m_query.replica; });
        } else if (application.isService()) {
            const bool trains = !std::ranges::all_of(m_sources, &Instance::isBoard)
                                || std::ssize(arrayAt(application.service, "components")) > 1;
            m_sources.removeIf([&](const Instance &each) {
                return (trains && each.isBoard()) || (each.name.isEmpty() && application.isOwn);
            });
        }
        // With no container of its own, only the master can say what went wrong.
        if (m_query.replica.isEmpty() && !application.master.id.isEmpty()
            && (!application.isService() || (m_sources.isEmpty() && application.hasEnded())))
            m_sources.prepend(application.master);
        int planned = 0;
        for (const auto &component : arrayAt(application.service, "components"))
            planned +=
                valueAt(component, "name") == "tensorboard"_L1 ? 0 : asInt(valueAt(component, "number_of_containers"));
        m_merges |= m_query.replica.isEmpty() && std::max<qsizetype>(planned, m_sources.size()) > 1;
        readAll();
    }

    void readAll()
    {
        for (const Instance &instance : std::as_const(m_sources)) {
            if (!m_completed.contains(instance.id))
                m_requestsToMake.append({instance});
        }
        doNextChore();
    }

    void doNextChore()
    {
        if (m_requestsToMake.isEmpty()) {
            conclude();
            return;
        }
        const Request request = m_requestsToMake.takeFirst();
        if (request.file.isEmpty())
            listLogs(m_client, request.instance, this, std::bind_front(&PolledLog::takeSizes, this, request.instance));
        else
            fetchLogTail(m_client, request.instance, request.file, request.bytes, this,
                         std::bind_front(&PolledLog::takeTail, this, request));
    }

    [[nodiscard]] bool isWanted(const QString &file) const
    {
        return m_query.container.isEmpty() ? file.startsWith("std"_L1) || file.startsWith("serviceam"_L1)
                                           : file == m_query.container;
    }

    void takeSizes(const Instance &instance, const Result<QMap<QString, qint64>> &sizes)
    {
        if (!sizes)
            m_trouble = sizes.error();
        else if (!instance.isRunning)
            m_completed.insert(instance.id);
        // Prepended in the order of their names, so that stderr, with the last words, comes last.
        for (const QString &file : sizes ? sizes->keys() : QStringList()) {
            if (!isWanted(file))
                continue;
            m_hasFoundFile = true;
            const std::pair key(instance.id, file);
            const qint64 unread = sizes->value(file) - m_offsets.value(key);
            const qint64 wanted = m_offsets.contains(key) || m_query.tailLines < 0
                                      ? unread
                                      : std::min(unread, m_query.tailLines * bytesPerLine);
            if (unread > 0)
                m_requestsToMake.prepend({instance, file, std::min(wanted + slackBytes, maxFetchedMebibytes << 20)});
            else if (!m_offsets.contains(key))
                m_offsets.insert(key, 0);
        }
        doNextChore();
    }

    void takeTail(Request request, const Result<LogTail> &tail)
    {
        const std::pair key(request.instance.id, request.file);
        const bool isCut = !m_offsets.contains(key) && m_query.tailLines >= 0 && m_isFirstRound;
        const qint64 missed = tail ? tail->start - m_offsets.value(key) : 0;
        QByteArray text;
        if (!tail) {
            m_trouble = tail.error();
            m_completed.remove(request.instance.id);
        } else if (missed > 0 && !isCut && request.bytes < maxFetchedMebibytes << 20) {
            request.bytes = std::min(2 * (request.bytes + missed), maxFetchedMebibytes << 20);
            m_requestsToMake.prepend(request);
        } else {
            text = isCut ? lastLinesOf(tail->text, m_query.tailLines) : tail->text.mid(std::max<qint64>(-missed, 0));
            if (missed > 0 && !isCut)
                text.prepend(Tr::tr("[Only the last %1 MiB of %2 are shown.]\n")
                                 .arg(maxFetchedMebibytes)
                                 .arg(request.file)
                                 .toUtf8());
            m_offsets.insert(key, tail->end());
        }
        const QPointer alive(this);
        deliver(request.instance, text);
        if (alive)
            doNextChore();
    }

    void deliver(const Instance &instance, const QByteArray &text)
    {
        const qint64 now = QDateTime::currentMSecsSinceEpoch() * 1'000'000;
        QList<LogPiece> pieces;
        for (qsizetype start = 0, end = 0; start < text.size(); start = end) {
            const qsizetype lineEnd = text.indexOf('\n', start);
            end = lineEnd < 0 ? text.size() : lineEnd + 1;
            pieces.append({m_merges ? instance.title() : QString(), text.sliced(start, end - start), now});
        }
        if (!pieces.isEmpty())
            emit received(pieces);
    }

    [[nodiscard]] Error whyNothing() const
    {
        if (!m_query.replica.isEmpty() && m_sources.isEmpty())
            return {
                Error::NotFound,
                Tr::tr("%1 has no container %2. “gpuperch describe %1” lists them.").arg(m_job.name, m_query.replica)};
        if (!m_sources.isEmpty())
            return {
                Error::NotFound,
                Tr::tr("There is no log file %1. Try stdout.txt, stderr.txt or prelaunch.err.").arg(m_query.container)};
        if (m_application.hasEnded())
            return {Error::NotFound, Tr::tr("%1 never started, so it has no log.").arg(m_job.name),
                    m_application.diagnostics};
        return {Error::Refused, Tr::tr("%1 has not started yet.").arg(m_job.name)};
    }

    void conclude()
    {
        m_isFirstRound = false;
        const bool mayPass =
            m_trouble && (m_trouble->kind == Error::Unreachable || m_trouble->kind == Error::Unauthorized);
        const bool isUnknown = m_application.id.isEmpty();
        if (m_query.follows && (mayPass || !(isUnknown || m_application.hasEnded()))) {
            m_endRound(!mayPass);
            const QString reason = mayPass          ? m_trouble->message
                                   : m_hasFoundFile ? QString()
                                                    : Tr::tr("Waiting for %1 to start.").arg(m_job.name);
            if (std::exchange(m_waitReason, reason) != reason)
                emit waiting(reason);
        } else if (m_trouble && (m_trouble->kind != Error::NotFound || !m_hasFoundFile)) {
            emit finished(failure(*m_trouble));
        } else {
            emit finished(m_hasFoundFile ? Result<void>() : failure(whyNothing()));
        }
    }

    RestClient &m_client;
    JobRef m_job;
    const LogQuery m_query;
    Application m_application;
    QList<Instance> m_sources;
    QList<Request> m_requestsToMake;
    QHash<std::pair<QString, QString>, qint64> m_offsets; ///< By container and file.
    QSet<QString> m_completed;
    std::optional<Error> m_trouble;
    std::function<void(bool)> m_endRound;
    QString m_waitReason;
    bool m_areNamed = false;
    bool m_merges = false;
    bool m_hasFoundFile = false;
    bool m_isFirstRound = true;
};

} // namespace

LogStream *YarnLogs::open(const JobRef &job, const LogQuery &query, QObject *owner)
{
    return new PolledLog(m_client, job, query, owner);
}

void YarnLogs::tail(const QString &, const Replica &replica, int lines, QObject *owner, Callback<QByteArray> done)
{
    // A container's id holds its application's: container_[EPOCH_]CLUSTER_NUMBER_ATTEMPT_CONTAINER.
    const JobRef job{.name = "application_"_L1 + replica.name.section(u'_', -4, -3)};
    LogStream *stream = open(job, {.replica = replica.name, .tailLines = lines}, owner);
    const auto text = std::make_shared<QByteArray>();
    QObject::connect(stream, &LogStream::received, owner, [text](const QList<LogPiece> &pieces) {
        for (const LogPiece &piece : pieces)
            *text += piece.text;
    });
    QObject::connect(stream, &LogStream::finished, owner, [=](const Result<void> &outcome) {
        stream->deleteLater();
        done(outcome.map([&] { return lastLinesOf(*text, lines).right(maxTailBytes); }));
    });
}

} // namespace gpuperch::yarn
