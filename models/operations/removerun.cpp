#include "models/operations/removerun.h"

#include "base/filenames.h"
#include "base/shellwords.h"
#include "base/steps.h"
#include "base/text.h"
#include "models/feeds/jobstore.h"

namespace gpuperch {

namespace {

// A copy may continue in its original's folder, so every job counts and not only the run's own.
Result<void> checkUnused(const Run &run, const Listing<JobPtr> &jobs)
{
    const QString ending = u'/' + run.folder.section(u'/', -2);
    for (const JobPtr &job : jobs.rows) {
        if (job->runDir.endsWith(ending) && !hasEnded(job->progress.state))
            return failure({Error::Refused,
                            Tr::tr("%1 has not ended, and needs its folder. Delete the job first.").arg(job->name)});
    }
    if (!run.hasFolder)
        return failure(
            {Error::NotFound, run.trouble.isEmpty() ? Tr::tr("%1 has no folder.").arg(run.name()) : run.trouble});
    return {};
}

} // namespace

void removeRunFolder(Cluster &cluster, const Run &run, QObject *owner, const Callback<void> &done)
{
    auto *steps = new Steps(owner);
    const auto session = std::make_shared<FileSession *>();
    steps->add([=, &cluster](const Callback<void> &next) {
        listJobs(cluster.jobs(), {run.record.nameSpace}, steps,
                 [=](const Result<Listing<JobPtr>> &jobs) { next(jobs.and_then(std::bind_front(checkUnused, run))); });
    });
    steps->add([=, &cluster](const Callback<void> &next) {
        cluster.files()->open(run.place, steps, {}, [=](const Result<FileSession *> &opened) {
            next(opened.map([&session](FileSession *files) { *session = files; }));
        });
    });
    steps->add([=](const Callback<void> &next) { (*session)->remove(run.folder, true, *session, next); });
    steps->add([=](const Callback<void> &next) {
        // The folder with the job's name goes with its last run.
        const QByteArray script =
            "rmdir " + shellWord(bytesOfFileName(run.folder.section(u'/', 0, -2))) + " 2>/dev/null; :";
        (*session)->call<void>(
            [script](RemoteShell &shell) { return shell.ask(script).map([](const QByteArray &) {}); }, *session, next);
    });
    steps->run([steps, done](const Result<void> &outcome) {
        steps->deleteLater();
        done(outcome);
    });
}

} // namespace gpuperch
