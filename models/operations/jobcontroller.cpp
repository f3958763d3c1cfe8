#include "models/operations/jobcontroller.h"

#include "base/logging.h"
#include "base/plainlog.h"
#include "base/steps.h"
#include "base/text.h"
#include "models/storage/history.h"
#include "models/storage/keptlog.h"

#include <list>

namespace gpuperch {

/// One job's stop. It is a child of the caller's owner until the job has been stopped, and then of the JobController.
class JobController::Stopping : public QObject
{
public:
    Stopping(JobController &controller, Request request, const JobRef &job, QObject *owner, Callback<void> done)
        : QObject(owner),
          m_controller(controller),
          m_history(controller.m_history),
          m_request(std::move(request)),
          m_done(std::move(done))
    {
        m_request.cluster->jobs().diagnose(job, &m_calls, [this](const Result<Job> &row) {
            if (row)
                begin(*row);
            else
                conclude(failure(row.error()));
        });
    }

    ~Stopping() override
    {
        if (m_ownsEntry)
            m_history.forget(m_request.cluster->context(), m_job.id);
    }
    Q_DISABLE_COPY_MOVE(Stopping)

private:
    struct Part
    {
        std::unique_ptr<LogReader> reader;
        KeptLogFile file;
        bool isRunning = false;
        QList<LogPiece> pieces;
    };

    // Each is held in memory until it is whole.
    static constexpr int readingsAtOnce = 4;
    static constexpr int linesInEntry = 200;

    void begin(const Job &job)
    {
        m_job = job;
        if (m_request.keepsLog && m_request.cluster->logs())
            std::ranges::for_each(m_job.replicas, std::bind_front(&Stopping::addPartsOf, this));
        if (m_request.keepsLog && m_request.cluster->namespaces() && m_job.progress.state == JobState::Running
            && m_job.replicas.isEmpty())
            m_loss = Tr::tr("You may not list its pods.");
        // The entry is what finds the log again, so it is there before anything can cut this short.
        if (!m_parts.empty() && !m_history.find(m_request.cluster->context(), m_job.id)) {
            HistoryEntry entry = HistoryEntry::of(m_job);
            entry.finishedAt = entry.finishedAt != 0 ? entry.finishedAt : QDateTime::currentSecsSinceEpoch();
            if (const Result<void> recorded = m_history.record(entry); !recorded) {
                refuse(recorded.error());
                return;
            }
            m_ownsEntry = true;
        }
        m_next = m_parts.begin();
        readOn();
    }

    void addPartsOf(const Replica &replica)
    {
        const bool isMerged = std::ranges::count(m_job.replicas, false, &Replica::isSuperseded) > 1;
        for (const Container &container : replica.containers) {
            const KeptLogFile::Origin origin{replica.name, replica.title, isMerged ? replica.title : QString(),
                                             container.name, &container == &replica.containers.first()};
            for (const bool isPrevious : {true, false}) {
                if (isPrevious ? container.restarts == 0 : !container.hasStarted)
                    continue;
                if (auto reader = m_request.cluster->logs()->reader(
                        m_job.nameSpace,
                        {.replica = replica.name, .container = container.name, .isPrevious = isPrevious}))
                    m_parts.push_back({std::move(reader), {folder(), origin}, !isPrevious && !container.hasEnded});
            }
        }
    }

    [[nodiscard]] QString folder() const { return m_history.keptLogFolder(m_request.cluster->context(), m_job.id); }

    void readOn()
    {
        for (; m_next != m_parts.end() && m_readings < readingsAtOnce; ++m_next) {
            Part &part = *m_next;
            ++m_readings;
            part.reader->read(
                false, [&part](const QList<LogPiece> &pieces) { part.pieces += pieces; },
                std::bind_front(&Stopping::save, this, std::ref(part)));
        }
        if (m_readings == 0)
            act();
    }

    void save(Part &part, const Result<void> &reading)
    {
        --m_readings;
        if (!m_done)
            return;
        // The server answers 400 for an attempt whose log the node has cleared away.
        const bool isAbsent =
            !reading && (reading.error().kind == Error::NotFound || reading.error().httpStatus == 400);
        const bool isForbidden = !reading && reading.error().kind == Error::Forbidden;
        if (isForbidden)
            m_loss = reading.error().message;
        part.isRunning &= reading.has_value();
        const Result<void> saved =
            reading || isAbsent || isForbidden ? part.file.add(std::exchange(part.pieces, {})) : reading;
        if (saved)
            readOn();
        else
            refuse(saved.error());
    }

    void act()
    {
        // A pod can be gone within a second of its program's end, so the listening starts first.
        for (Part &part : m_parts) {
            if (!part.isRunning)
                continue;
            ++m_readings;
            part.reader->read(true, std::bind_front(&Stopping::addLastLines, this, std::ref(part)),
                              [this](const Result<void> &) {
                                  if (--m_readings == 0 && m_isStopped)
                                      settle();
                              });
        }
        const bool ownedEntry = std::exchange(m_ownsEntry, false);
        const Callback<void> done = [this, ownedEntry](const Result<void> &outcome) {
            // When the reply is lost, the job may be gone all the same.
            m_ownsEntry = ownedEntry && !outcome && outcome.error().kind != Error::Unreachable
                          && outcome.error().kind != Error::NotFound;
            conclude(outcome);
        };
        JobControl &control = *m_request.cluster->control();
        if (m_request.action == Action::Delete)
            control.remove(m_job.ref(), &m_calls, done);
        else
            control.suspend(m_job.ref(), m_request.reason, &m_calls, done);
    }

    void addLastLines(Part &part, const QList<LogPiece> &pieces)
    {
        if (!part.isRunning)
            return;
        const Result<void> saved = part.file.add(pieces);
        part.isRunning = saved.has_value();
        if (!saved)
            emit m_controller.warned(
                Tr::tr("The last lines of %1 were not saved. %2").arg(m_job.name, saved.error().message));
    }

    void refuse(const Error &cause)
    {
        conclude(failure(
            {Error::Incompatible,
             Tr::tr("%1 was left as it is, because its log could not be saved. %2").arg(m_job.name, cause.message),
             cause.detail}));
    }

    void conclude(const Result<void> &outcome)
    {
        const Callback<void> done = std::exchange(m_done, nullptr);
        m_isStopped = outcome.has_value();
        if (!m_isStopped) {
            deleteLater();
            done(outcome);
            return;
        }
        setParent(&m_controller);
        setObjectName(m_job.name);
        if (!m_loss.isEmpty())
            emit m_controller.warned(Tr::tr("The log of %1 was not saved. %2").arg(m_job.name, m_loss));
        if (m_readings == 0)
            settle();
        else
            updateEntry();
        done(outcome);
    }

    void updateEntry()
    {
        if (!m_history.find(m_request.cluster->context(), m_job.id))
            return;
        HistoryEntry entry = HistoryEntry::of(m_job);
        if (!hasEnded(entry.state)) {
            entry.state = m_request.action == Action::Delete ? JobState::Deleting : JobState::Suspended;
            entry.reason = entry.message = entry.evidence = QString();
            entry.finishedAt = QDateTime::currentSecsSinceEpoch();
        }
        entry.log = {m_job.name,
                     plainLog(logText(readKeptLog(folder(), {.tailLines = linesInEntry}).value_or(QList<LogPiece>())))};
        if (const Result<void> recorded = m_history.record(entry); !recorded)
            emit m_controller.warned(recorded.error().message);
    }

    void settle()
    {
        updateEntry();
        setObjectName(QString());
        deleteLater();
        if (m_controller.endingJobs().isEmpty())
            emit m_controller.settled();
    }

    JobController &m_controller;
    History &m_history;
    // In this order, so that the calls end before their cluster.
    const Request m_request;
    QObject m_calls;
    std::list<Part> m_parts;
    std::list<Part>::iterator m_next;
    Callback<void> m_done;
    Job m_job;
    QString m_loss;
    int m_readings = 0;
    bool m_ownsEntry = false; ///< It made the job's entry, which must go again unless the job is stopped.
    bool m_isStopped = false;
};

void JobController::run(const Request &request, const QList<JobRef> &jobs, QObject *owner, const JobHandler &onJob,
                        const Callback<void> &done)
{
    const auto untried = std::make_shared<QStringList>();
    std::ranges::transform(jobs, std::back_inserter(*untried), &JobRef::name);
    const auto actOnOne = [=, this](const JobRef &job, const Callback<void> &next) {
        untried->removeFirst();
        const auto conclude = [=](const JobRef &found, const Result<void> &outcome) {
            onJob(found, outcome);
            // A server that answers with an error, as for a failing webhook, may still take the next job.
            const bool isCutOff =
                !outcome && outcome.error().kind == Error::Unreachable && outcome.error().httpStatus == 0;
            if (!isCutOff || untried->isEmpty())
                next({});
            else
                next(failure(
                    {Error::Unreachable, Tr::tr("The cluster is out of reach, so these were left as they are: %1.")
                                             .arg(oneLine(untried->join(u", "), 300))}));
        };
        if (!job.id.isEmpty()) {
            act(request, job, owner, std::bind_front(conclude, job));
            return;
        }
        // A name alone does not say the job's kind, and may come to mean another job meanwhile.
        request.cluster->jobs().describe(job, owner, [=, this](const Result<JobDetails> &details) {
            if (details)
                act(request, details->job.ref(), owner, std::bind_front(conclude, details->job.ref()));
            else
                conclude(job, failure(details.error()));
        });
    };
    forEachInTurn(jobs, owner, actOnOne, done);
}

void JobController::act(const Request &request, const JobRef &job, QObject *owner, const Callback<void> &done)
{
    qCInfo(lcJobs) << (request.action == Action::Delete    ? "Deleting"
                       : request.action == Action::Suspend ? "Suspending"
                                                           : "Resuming")
                   << job.name << "in" << job.nameSpace;
    if (request.action == Action::Resume)
        request.cluster->control()->resume(job, owner, done);
    else
        new Stopping(*this, request, job, owner, done);
}

QStringList JobController::endingJobs() const
{
    QStringList names;
    for (const QObject *stopping : children()) {
        if (!stopping->objectName().isEmpty())
            names.append(stopping->objectName());
    }
    return names;
}

} // namespace gpuperch
