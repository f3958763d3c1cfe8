#include "models/operations/endclass.h"

#include "base/steps.h"
#include "models/feeds/jobstore.h"
#include "models/operations/jobcontroller.h"

namespace gpuperch {

namespace {

QList<JobRef> unendedJobsOf(const Standing &standing)
{
    QList<JobRef> jobs;
    for (const JobPtr &job : standing.jobs) {
        if (!hasEnded(job->progress.state) && job->progress.state != JobState::Deleting)
            jobs.append(job->ref());
    }
    return jobs;
}

QString someStudents(const QStringList &titles)
{
    constexpr qsizetype mostNamed = 8;
    // A name may have a comma in it.
    const QString named = oneLine(titles.mid(0, mostNamed).join(u"; "), 400);
    return titles.size() > mostNamed ? Tr::tr("%1; and %2 more").arg(named).arg(titles.size() - mostNamed) : named;
}

void deleteUnendedJobs(const JobController::Request &request, JobController &controller, const QList<Seat> &seats,
                       QObject *owner, const Callback<void> &done)
{
    listJobs(request.cluster->jobs(), {}, owner, [=, &controller](const Result<Listing<JobPtr>> &listing) {
        if (!listing) {
            done(failure(listing.error()));
            return;
        }
        QList<JobRef> jobs;
        for (const Standing &standing : standingsOf(seats, listing->rows, 0))
            jobs += unendedJobsOf(standing);
        const auto outcome = std::make_shared<Result<void>>();
        const auto keepFirstFailure = [outcome](const JobRef &, const Result<void> &deleted) {
            *outcome = outcome->and_then([&deleted] { return ignoringNotFound(deleted); });
        };
        controller.run(request, jobs, owner, keepFirstFailure,
                       [outcome, done](const Result<void> &all) { done(all ? *outcome : all); });
    });
}

} // namespace

QString endingConsequences(const QList<Standing> &standings, bool deletesVolumes)
{
    QStringList all;
    QStringList busy;
    qsizetype jobCount = 0;
    for (const Standing &standing : standings) {
        all.append(standing.seat.student.title());
        if (const qsizetype count = unendedJobsOf(standing).size(); count > 0) {
            busy.append(standing.seat.student.title());
            jobCount += count;
        }
    }
    const QString jobs =
        jobCount == 0 ? Tr::tr("No job of theirs runs or waits.")
        : jobCount == 1
            ? Tr::tr("It stops and deletes 1 unfinished job, of %1.").arg(someStudents(busy))
            : Tr::tr("It stops and deletes %1 unfinished jobs, of %2.").arg(jobCount).arg(someStudents(busy));
    return QStringList{
        Tr::tr("This withdraws the access of %1: %2.").arg(studentCountText(all.size()), someStudents(all)), jobs,
        deletesVolumes ? Tr::tr("Their namespaces are deleted, with every volume and file, for good.")
                       : Tr::tr("Their volumes and their finished jobs are kept.")}
        .join(u'\n');
}

void endClass(const std::shared_ptr<Cluster> &cluster, JobController &jobs, const ClassEnding &ending, QObject *owner,
              const std::function<void(const QString &)> &onProgress, const Callback<void> &done)
{
    ClassControl *control = cluster->classControl();
    auto *steps = new Steps(owner);
    const auto add = [&](const QString &progress, const Steps::Step &step) {
        steps->add([=](const Callback<void> &next) {
            onProgress(progress);
            step(next);
        });
    };
    // Access goes first, so that nobody starts a job behind the deletions.
    add(Tr::tr("Withdrawing access."),
        [=](const Callback<void> &next) { control->withdraw(ending.className, ending.seats, steps, next); });
    add(Tr::tr("Stopping jobs."), [=, &jobs](const Callback<void> &next) {
        deleteUnendedJobs({cluster, JobController::Action::Delete, ending.keepsLogs}, jobs, ending.seats, steps, next);
    });
    if (ending.deletesVolumes)
        add(Tr::tr("Deleting namespaces and volumes."),
            [=](const Callback<void> &next) { control->remove(ending.className, ending.seats, steps, next); });
    else
        add(Tr::tr("Waiting for the last programs to end."),
            [=](const Callback<void> &next) { control->vacate(ending.seats, steps, next); });
    steps->run([steps, done](Result<void> outcome) {
        steps->deleteLater();
        if (!outcome)
            outcome.error().message = Tr::tr("%1\nThe class has not quite ended. Once that is mended, end it again.")
                                          .arg(outcome.error().message);
        done(outcome);
    });
}

} // namespace gpuperch
