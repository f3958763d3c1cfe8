#include "yarn/jobs/yarnjobs.h"

#include "models/rules/diagnosis/logrules.h"
#include "yarn/api/restclient.h"
#include "yarn/jobs/applicationfeed.h"
#include "yarn/jobs/inspection.h"
#include "yarn/jobs/jobrow.h"
#include "yarn/jobs/nodelogs.h"

using namespace std::chrono_literals;

namespace gpuperch::yarn {

namespace {

constexpr qint64 failureLogBytes = 16 * 1024;

Progress withFindingIn(const QByteArray &log, Progress progress)
{
    const LogFinding finding = readFailureLog(log);
    if (finding.reason != Reason::None)
        return {progress.state, finding.reason, finding.message, finding.excerpt, finding.remedy};
    progress.evidence = finding.excerpt.isEmpty() ? progress.evidence : finding.excerpt;
    return progress;
}

} // namespace

void YarnJobs::watch(const JobScope &, QObject *owner, std::function<void(const JobBatch &)> onBatch)
{
    m_feed.watch(owner, [this, onBatch, told = std::make_shared<QHash<QString, JobPtr>>()] {
        JobBatch batch{.status = m_feed.status()};
        QHash<QString, JobPtr> before = std::exchange(*told, {});
        for (const ApplicationFeed::Entry &entry : m_feed.entries()) {
            if (!entry.row)
                continue;
            told->insert(entry.row->id, entry.row);
            if (before.take(entry.row->id) != entry.row)
                batch.changed.push_back(entry.row);
        }
        batch.removedIds = before.keys();
        onBatch(batch);
    });
}

void YarnJobs::describe(const JobRef &job, QObject *owner, Callback<JobDetails> done)
{
    findApplication(m_client, job, Depth::Running, owner, [this, done](const Result<Application> &found) {
        done(found.map([this](const Application &application) {
            JobDetails details = detailsOf(m_feed.withCachedService(application));
            details.job = m_feed.qualified(details.job);
            return details;
        }));
    });
}

void YarnJobs::diagnose(const JobRef &job, QObject *owner, Callback<Job> done)
{
    findApplication(m_client, job, Depth::Past, owner, [=, this](const Result<Application> &found) {
        if (!found) {
            done(failure(found.error()));
            return;
        }
        Job row = m_feed.qualified(rowOf(m_feed.withCachedService(*found)));
        const auto culprit = std::ranges::find_if(
            found->instances, [](const Instance &each) { return !each.isBoard() && each.exitCode.value_or(0) != 0; });
        if (row.progress.remedy.action != Remedy::ShowLogs || culprit == found->instances.end()) {
            done(row);
            return;
        }
        fetchLogTail(m_client, *culprit, u"stderr.txt"_s, failureLogBytes, owner,
                     [row, done](const Result<LogTail> &tail) mutable {
                         row.progress = withFindingIn(tail.value_or(LogTail()).text, row.progress);
                         done(row);
                     });
    });
}

void YarnJobs::watchEvents(const JobRef &job, QObject *owner, std::function<void(const Listing<JobEvent> &)> show)
{
    const auto shown = std::make_shared<Listing<JobEvent>>();
    const auto round = [=, this](const std::function<void(bool)> &done) {
        findApplication(m_client, job, Depth::Running, owner, [=](const Result<Application> &found) {
            if (found)
                *shown = {timelineOf(*found), {FeedStatus::Live}};
            else
                shown->status = {shown->status.isComplete() ? FeedStatus::Stale : FeedStatus::Unavailable,
                                 found.error()};
            if (!found || !found->hasEnded())
                done(found.has_value());
            show(*shown);
        });
    };
    new Poller(15s, round, owner);
}

// A name may have passed to a newer application, which the Services API would then take it for.
void YarnJobs::remove(const JobRef &job, QObject *owner, Callback<void> done)
{
    findApplication(m_client, job, Depth::Running, owner, [=, this](const Result<Application> &found) {
        if (!found)
            done(failure(found.error()));
        else if (found->isOwnService() && !found->isDestroyed)
            m_client.send("DELETE", servicePath(found->name), {}, owner, afterChanging(*found, done));
        else if (!found->hasEnded())
            m_client.send("PUT", applicationPath(found->id) + "/state"_L1, {{u"state"_s, u"KILLED"_s}}, owner,
                          afterChanging(*found, done));
        else
            done(failure({Error::Refused, Tr::tr("%1 has ended, and is not one of your YARN services, so it cannot be "
                                                 "deleted. YARN forgets it in time.")
                                              .arg(found->name)}));
    });
}

// A service has no place for a reason.
void YarnJobs::suspend(const JobRef &job, const QString &, QObject *owner, Callback<void> done)
{
    setSuspended(job, true, owner, std::move(done));
}

void YarnJobs::resume(const JobRef &job, QObject *owner, Callback<void> done)
{
    setSuspended(job, false, owner, std::move(done));
}

void YarnJobs::setSuspended(const JobRef &job, bool isSuspended, QObject *owner, Callback<void> done)
{
    findApplication(m_client, job, Depth::Running, owner, [=, this](const Result<Application> &found) {
        const auto refuse = [&](const QString &message) { done(failure({Error::Refused, message.arg(found->name)})); };
        if (!found)
            done(failure(found.error()));
        else if (!found->isOwnService() || found->isDestroyed)
            refuse(Tr::tr(
                "%1 is not one of your YARN services, so it cannot be stopped and started. Deleting it kills it."));
        else if (found->hasEnded() == isSuspended)
            refuse(isSuspended ? Tr::tr("%1 has ended already.")
                               : Tr::tr("%1 is still running. If it was just stopped, try again in a moment."));
        else
            m_client.send("PUT", servicePath(found->name), {{u"state"_s, isSuspended ? u"STOPPED"_s : u"STARTED"_s}},
                          owner, afterChanging(*found, done));
    });
}

void YarnJobs::setLogDir(const JobRef &, const QString &, const BucketAccess &, QObject *owner, Callback<void> done)
{
    QTimer::singleShot(0, owner, [done] {
        done(failure(
            {Error::Refused, Tr::tr("On YARN, a job's TensorBoard is fixed when it is submitted. Clone the job.")}));
    });
}

Callback<Json> YarnJobs::afterChanging(const Application &application, const Callback<void> &done)
{
    return [this, id = application.id, done](const Result<Json> &reply) {
        m_feed.refresh(id);
        done(reply.map([](const Json &) {}));
    };
}

} // namespace gpuperch::yarn
