#include "app/cli/command.h"
#include "app/cli/joboutput.h"
#include "base/duration.h"
#include "models/operations/waitforjobs.h"

#include <QTimer>

namespace gpuperch::cli {

using namespace std::chrono_literals;

namespace {

Result<void> runWait(Invocation &invocation)
{
    const QString goalName = invocation.parser.value(u"for"_s).toLower();
    if (goalName != u"done" && goalName != u"running")
        return badInput(Tr::tr("--for: “%1” is not a state to wait for. Use done or running.").arg(goalName));
    const JobGoal goal = goalName == u"done" ? JobGoal::Done : JobGoal::Running;
    const QString limitText = invocation.parser.value(u"timeout"_s);
    const std::optional<std::chrono::seconds> limit = parseDuration(limitText);
    if (invocation.parser.isSet(u"timeout"_s) && !limit)
        return badInput(Tr::tr("--timeout: “%1” is not a length of time. Write it like 90s or 2h.").arg(limitText));
    const Result<QStringList> names = invocation.jobNames();
    const Result<Connection> connection = names.and_then([&](const QStringList &) { return invocation.connect(); });
    if (!connection)
        return failure(connection.error());

    QList<JobPtr> latest;
    const auto onChange = [&](const QList<JobPtr> &jobs) {
        latest = jobs;
        const auto reached = std::ranges::count_if(jobs, [goal](const JobPtr &job) { return hasReached(goal, *job); });
        showProgress(
            Tr::tr("Waiting: %1 of %2 %3.").arg(QString::number(reached), QString::number(jobs.size()), goalName));
    };
    const Result<QList<JobPtr>> jobs = invocation.await<QList<JobPtr>>([&](QObject *owner,
                                                                           const Callback<QList<JobPtr>> &done) {
        waitForJobs(*connection->cluster, connection->nameSpace, *names, goal, owner, onChange, done);
        // A timer counts up to 24 days, so the deadline is looked at again and again.
        auto *ticks = new QTimer(owner);
        ticks->callOnTimeout([=, deadline = limit ? QDeadlineTimer(*limit) : QDeadlineTimer(QDeadlineTimer::Forever)] {
            if (deadline.hasExpired())
                done(failure({Error::Refused, Tr::tr("The time of %1 is up. The jobs go on.").arg(limitText)}));
        });
        if (limit)
            ticks->start(500ms);
    });
    showProgress({});
    if (!latest.isEmpty())
        jobList(invocation.format, latest, {}).print(invocation.format);
    invocation.exitStatus =
        std::ranges::all_of(latest, [goal](const JobPtr &job) { return hasReached(goal, *job); }) ? 0 : 1;
    return jobs.map([](const QList<JobPtr> &) {});
}

} // namespace

Command waitCommand()
{
    return {u"wait"_s,
            u"NAME|sweep/NAME ..."_s,
            Tr::tr("Wait for jobs to end, and exit with 0 if all have succeeded."),
            {{u"for"_s, Tr::tr("done (the default) or running."), u"STATE"_s, u"done"_s},
             {u"timeout"_s, Tr::tr("Give up after this long, such as 2h."), u"TIME"_s}},
            runWait};
}

} // namespace gpuperch::cli
