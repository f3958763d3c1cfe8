#include "app/cli/command.h"
#include "app/cli/joboutput.h"
#include "app/cli/logprinter.h"
#include "app/cli/submission.h"
#include "base/filenames.h"
#include "base/steps.h"
#include "base/task.h"
#include "models/code/snapshot.h"
#include "models/formats/imports/projectdefaults.h"
#include "models/operations/waitforjobs.h"
#include "models/operations/wholelog.h"
#include "models/rules/input/runfolder.h"

#include <QDir>

namespace gpuperch::cli {

namespace {

Result<RunWords> withProjectFile(const QCommandLineParser &parser, const RunWords &given)
{
    return readProjectDefaults(parser.isSet(u"code"_s) ? parser.value(u"code"_s) : u"."_s, given,
                               parser.positionalArguments().size() > 1)
        .map([&given](const std::optional<RunWords> &words) { return words.value_or(given); });
}

Result<void> printFilesToSend(Invocation &invocation, const Code &code)
{
    const auto start = [&code](QObject *owner, const auto &done) {
        new Task<FolderSurvey>(owner, [code] { return surveyFolder(code); }, done);
    };
    return invocation.await<FolderSurvey>(start).map([&invocation](const FolderSurvey &survey) {
        JsonArray array;
        QList<QStringList> rows{{u"BYTES"_s, u"PATH"_s}};
        for (const auto &[path, entry] : survey.entries) {
            if (entry.kind == FileEntry::Folder)
                continue;
            const QString shown = shownFileName(fileNameFrom(path));
            array.push_back(Json{{"path", shown}, {"bytes", entry.size}});
            rows.append({QString::number(entry.size), shown});
        }
        std::ranges::for_each(survey.warnings, warn);
        if (invocation.format != Format::Table) {
            printData(invocation.format, array);
            return;
        }
        printTable(rows);
        note(
            Tr::tr("In all: %1. The largest: %2.").arg(survey.sizeText(), orDash(survey.largestFolders().join(u", "))));
        QStringList lines;
        for (const auto &[path, why] : survey.omissions)
            lines.append(u"  %1 (%2)"_s.arg(oneLine(shownFileName(fileNameFrom(path))), textOf(why)));
        if (!lines.isEmpty())
            std::ranges::for_each((Tr::tr("Left out:") + u'\n' + firstLinesOf(lines, 30)).split(u'\n'), note);
    });
}

/// Prints the jobs' output until they have all ended.
Result<QList<JobPtr>> followRuns(Invocation &invocation, const Submitted &made)
{
    const QList<JobRef> refs = made.receipt.runs.isEmpty() ? QList{made.receipt.job} : made.receipt.runs;
    Cluster &cluster = *made.connection.cluster;
    // Standard output is for the JSON, if that is asked for.
    LogPrinter printer(false, invocation.format == Format::Table ? printRaw : printRawError);
    QStringList names;
    qsizetype open = refs.size() + 1;
    QList<JobPtr> ended;
    return invocation.await<QList<JobPtr>>([&](QObject *owner, const Callback<QList<JobPtr>> &done) {
        const auto closeOne = [&, done] {
            if (--open == 0)
                done(ended);
        };
        // The job's own end says why a log is missing.
        const auto onLogEnd = [=](const Result<void> &outcome) {
            if (!outputOutcome())
                done(failure(outputOutcome().error()));
            else if (!ignoringNotFound(outcome))
                warn(outcome.error().message);
            closeOne();
        };
        for (const JobRef &ref : refs) {
            names.append(ref.kind + u'/' + ref.name);
            const Job fresh{.id = ref.id,
                            .name = ref.name,
                            .nameSpace = ref.nameSpace,
                            .kind = ref.kind,
                            .context = ref.context,
                            .runDir = runDirOf(made.planned.plan.resolved)};
            printer.follow(openWholeLog(&cluster, fresh, {.follows = true}, {}, owner), onLogEnd,
                           refs.size() > 1 ? ref.name : QString());
        }
        waitForJobs(
            cluster, refs.first().nameSpace, names, JobGoal::Done, owner, [](const QList<JobPtr> &) {},
            [&, done, closeOne](const Result<QList<JobPtr>> &jobs) {
                ended = jobs.value_or(QList<JobPtr>());
                jobs ? closeOne() : done(jobs);
            });
    });
}

/// Says why each job has failed, and returns the status to exit with.
int reportFailures(const QList<JobPtr> &jobs)
{
    int status = 0;
    for (const JobPtr &job : jobs) {
        if (hasReached(JobGoal::Done, *job))
            continue;
        note(u"%1: %2. %3"_s.arg(job->name, nameOf(job->progress.state), job->progress.message).trimmed());
        status = status != 0 ? status : exitStatusOfFailed(*job).value_or(1);
    }
    return status;
}

Result<void> removeJobs(Invocation &invocation, Cluster &cluster, const QList<JobPtr> &jobs)
{
    return invocation.await<void>([&](QObject *owner, const Callback<void> &done) {
        forEachInTurn(
            jobs, owner,
            [&cluster, owner](const JobPtr &job, const Callback<void> &next) {
                cluster.control()->remove(job->ref(), owner, next);
            },
            done);
    });
}

Result<void> submitAndFollow(Invocation &invocation, Order order)
{
    const Result<Submitted> made = submitOrder(invocation, order, Submitter::Mode::Create);
    if (!made)
        return failure(made.error());
    std::ranges::for_each(made->receipt.warnings, warn);
    for (const auto &[kind, name, nameSpace] : made->receipt.objects)
        note(Tr::tr("%1 %2/%3 created").arg(kind, nameSpace, name));
    std::ranges::for_each(made->receipt.notes, note);
    const Result<QList<JobPtr>> jobs = followRuns(invocation, *made);
    if (!jobs && jobs.error().kind == Error::Cancelled) {
        const bool isSweep = !made->receipt.runs.isEmpty();
        const QString name = isSweep ? "sweep/"_L1 + made->planned.request.spec.name : made->receipt.job.name;
        note(Tr::tr("%1 goes on. Follow it with “gpuperch %2 %1”, or end it with “gpuperch delete %1”.")
                 .arg(name, isSweep ? u"wait"_s : u"logs -f"_s));
    }
    if (!jobs)
        return failure(jobs.error());
    const auto lacksCode = [](const JobPtr &job) { return job->progress.reason == Reason::CodeMissing; };
    if (order.request.isWatched && std::ranges::all_of(*jobs, lacksCode)) {
        note(Tr::tr("The code that was sent earlier is no longer on the volume, so all of it is sent again."));
        order.request.isWatched = false;
        order.request.expectedCode = made->planned.request.spec.code.hash;
        return removeJobs(invocation, *made->connection.cluster, *jobs).and_then([&] {
            return submitAndFollow(invocation, order);
        });
    }
    if (invocation.format != Format::Table)
        printObjects(invocation.format, made->receipt.objects, {});
    invocation.exitStatus = reportFailures(*jobs);
    return {};
}

Result<void> runRun(Invocation &invocation)
{
    const QCommandLineParser &parser = invocation.parser;
    Result<Order> order = orderFrom(invocation, QDir::currentPath());
    if (order && parser.isSet(u"list-files"_s))
        return printFilesToSend(invocation, order->request.spec.code);
    // A notebook or a machine to work on has no end to wait for.
    if (!order || parser.isSet(u"detach"_s) || parser.isSet(u"dry-run"_s) || order->line.attaches
        || order->line.spec.serviceType == ServiceType::PortForward || order->line.spec.words.isEmpty())
        return carryOut(invocation, order);
    std::ranges::for_each(order->line.warnings, warn);
    order->request.isWatched = true;
    return submitAndFollow(invocation, *order);
}

} // namespace

Command runCommand()
{
    return {u"run"_s,
            u"[NAME] [OPTIONS] -- COMMAND..."_s,
            Tr::tr("Send this folder, run a command in it on the cluster, and follow its output."),
            creationOptions({{{u"d"_s, u"detach"_s}, Tr::tr("Return as soon as it is submitted.")},
                             {u"list-files"_s, Tr::tr("List what would be sent, and connect to nothing.")},
                             jobFileOption()}),
            runRun,
            true,
            true,
            withProjectFile};
}

} // namespace gpuperch::cli
