#include "models/results/resultsreader.h"

#include "base/text.h"
#include "models/code/codememory.h"
#include "models/curves/curvesync.h"
#include "models/domain/clusterfacts.h"
#include "models/feeds/jobstore.h"
#include "models/planning/runrules.h"
#include "models/results/runchoice.h"
#include "models/results/runscan.h"
#include "models/rules/capacity/spells.h"
#include "models/rules/input/defaultvariables.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/runfolder.h"

#include <QDateTime>
#include <QDir>
#include <QTimer>

namespace gpuperch {

namespace {

constexpr qsizetype jobsDescribedAtOnce = 8;

RunRecord recordFrom(const JobDetails &details)
{
    const Job &job = details.job;
    RunRecord record{.name = job.name,
                     .nameSpace = job.nameSpace,
                     .owner = job.owner,
                     .image = job.image,
                     .command = withSecretOptionsHidden(details.command),
                     .variables = details.variables,
                     .sweep = job.sweep,
                     .code = job.code,
                     .logDir = job.logDir};
    record.variables.remove(u"TENSORBOARD_LOG_DIR"_s);
    record.variables.removeIf([](const auto &entry) { return isDefaultVariable({entry.key(), entry.value()}); });
    record.resources = {{u"gpus"_s, job.gpus > 0 ? QString::number(job.gpus) : QString()},
                        {u"cpu"_s, details.cpu},
                        {u"memory"_s, details.memory}};
    record.resources.removeIf([](const auto &entry) { return entry.value().isEmpty(); });
    return record;
}

RunTimes timesOf(const Job &job)
{
    const qint64 now = QDateTime::currentSecsSinceEpoch();
    RunTimes times;
    for (const GpuInterval &spell : spellsOf(job, now))
        times.gpuHours += spell.gpus * static_cast<double>(spell.to - spell.from) / 3600;
    for (const Replica &replica : job.replicas) {
        if (replica.startedAt > 0 && (times.startedAt == 0 || replica.startedAt < times.startedAt))
            times.startedAt = replica.startedAt;
    }
    times.seconds =
        times.startedAt > 0 ? std::max<qint64>((job.finishedAt > 0 ? job.finishedAt : now) - times.startedAt, 0) : 0;
    return times;
}

// An attempt that is under way has left no end in the folder, and one that never began has left nothing.
RunTimes withFolderTimes(RunTimes ofFolder, const Job &job)
{
    const RunTimes ofJob = timesOf(job);
    ofFolder.gpuHours = std::max(ofFolder.gpuHours, ofJob.gpuHours);
    return ofFolder;
}

QString volumeKey(const QString &source, const QString &subPath, const QString &mountPath)
{
    return QStringList{source, subPath, QDir::cleanPath(mountPath)}.join(u'\n');
}

} // namespace

ResultsReader::ResultsReader(std::shared_ptr<Cluster> cluster, QObject *parent)
    : QObject(parent), m_cluster(std::move(cluster))
{
}

ResultsReader::~ResultsReader() = default;

void ResultsReader::read(const ResultsQuery &query, const Callback<Results> &done)
{
    m_steps = std::make_unique<Steps>();
    m_query = query;
    m_results = {};
    m_visits.clear();
    m_steps->add(std::bind_front(&ResultsReader::listJobs, this));
    m_steps->run([this, done](const Result<void> &outcome) { done(outcome.map([this] { return m_results; })); });
}

void ResultsReader::listJobs(const Callback<void> &next)
{
    gpuperch::listJobs(
        m_cluster->jobs(), {m_query.nameSpace}, m_steps.get(), [this, next](const Result<Listing<JobPtr>> &listing) {
            m_jobs = listing ? listing->rows : QList<JobPtr>();
            QList<JobPtr> wanted = m_jobs;
            wanted.removeIf([this](const JobPtr &job) {
                return m_query.names.isEmpty() ? job->logDir.isEmpty() && job->runDir.isEmpty()
                                               : std::ranges::none_of(m_query.names, [&job](const QString &name) {
                                                     return isMeantBy(name, *job);
                                                 });
            });
            for (qsizetype first = 0; first < wanted.size(); first += jobsDescribedAtOnce)
                m_steps->add(std::bind_front(&ResultsReader::describe, this, wanted.mid(first, jobsDescribedAtOnce)));
            m_steps->add(std::bind_front(&ResultsReader::addUsualVolumes, this));
            next(listing.map([](const Listing<JobPtr> &) {}));
        });
}

void ResultsReader::describe(const QList<JobPtr> &jobs, const Callback<void> &next)
{
    const auto left = std::make_shared<qsizetype>(jobs.size());
    const auto outcome = std::make_shared<Result<void>>();
    for (const JobPtr &job : jobs) {
        const auto take = [=, this](const Result<JobDetails> &details) {
            if (details) {
                JobDetails &kept = m_details[job->id] = *details;
                kept.manifest = kept.manifestJson = QString();
                addJob(job);
            } else if (details.error().kind == Error::NotFound) {
                m_jobs.removeOne(job);
            } else {
                *outcome = failure(details.error());
            }
            if (--*left == 0)
                next(*outcome);
        };
        if (m_details.contains(job->id))
            take(m_details.value(job->id));
        else
            m_cluster->jobs().describe(job->ref(), m_steps.get(), take);
    }
}

void ResultsReader::addJob(const JobPtr &job)
{
    const qsizetype index = m_results.runs.size();
    m_results.runs.append({.job = job,
                           .record = recordFrom(m_details[job->id]),
                           .folder = job->runDir,
                           .place = FilePlace::of(job->ref(), job->runDir, FilePlace::Reading),
                           .times = timesOf(*job),
                           .curves = CurveSource::of(*job),
                           .window = TimeWindow::of(*job)});
    if (!mayHaveRun(*job))
        return;
    if (!job->runDir.isEmpty()) {
        Visit &visit = visitFor(*job, job->runDir);
        visit.isScanned = true;
        visit.runs.append(index);
    }
    if (m_query.readsCurves && m_results.runs[index].curves)
        visitFor(*job, job->logDir).curves.append(index);
    else if (m_query.readsCurves && !job->logDir.isEmpty())
        m_results.runs[index].trouble =
            Tr::tr("Its logs are in %1, which only its TensorBoard can read.").arg(job->logDir);
}

ResultsReader::Visit &ResultsReader::visitFor(const Job &job, const QString &path)
{
    JobDetails::Mount holder;
    for (const JobDetails::Mount &mount : std::as_const(m_details[job.id].mounts)) {
        if (isWithin(path, mount.path) && mount.path.size() > holder.path.size())
            holder = mount;
    }
    // Each node has a folder of its own by that name.
    const QString nodes = holder.source.startsWith(u'/') ? job.nodes.join(u',') : QString();
    Visit &visit = m_visits[holder.isShared ? volumeKey(holder.source, holder.subPath + nodes, holder.path) : job.id];
    const bool hasPod = job.progress.state == JobState::Running;
    if (visit.place.name.isEmpty() || (hasPod && !visit.hasPod)) {
        visit.place = FilePlace::of(job.ref(), path, FilePlace::Reading);
        visit.title = holder.isShared ? holder.source : job.name;
        visit.mountPath = holder.path;
        visit.hasPod = hasPod;
    }
    return visit;
}

void ResultsReader::addUsualVolumes(const Callback<void> &next)
{
    const auto planVisits = [this] {
        for (const QString &key : m_visits.keys()) {
            for (const auto step : {&ResultsReader::open, &ResultsReader::scan, &ResultsReader::sync})
                m_steps->add(std::bind_front(step, this, key));
        }
        m_steps->add(std::bind_front(&ResultsReader::choose, this));
        if (m_query.readsCurves)
            m_steps->add(std::bind_front(&ResultsReader::summarise, this));
    };
    const auto isFound = [this](const QString &name) { return !runsMeantBy(name, m_results.runs).isEmpty(); };
    if ((!m_query.names.isEmpty() && std::ranges::all_of(m_query.names, isFound)) || !m_cluster->submitter()) {
        planVisits();
        next({});
        return;
    }
    m_cluster->submitter()->gatherFacts(m_query.nameSpace, m_steps.get(), [=, this](const Result<ClusterFacts> &facts) {
        if (!facts) {
            next(failure(facts.error()));
            return;
        }
        for (const JobSpec &spec : rememberedRunVolumes(m_cluster->context(), m_query.nameSpace)
                                       + usualRunVolumes(m_query.nameSpace, *facts)) {
            const Volume &volume = spec.volumes.first();
            if (volume.isClaim() && facts->claims && !facts->claim(volume.source)) {
                rememberRunVolume(m_cluster->context(), spec, false);
                continue;
            }
            const QString source = volume.kind == Volume::Nfs ? volume.server + u':' + volume.source : volume.source;
            Visit &visit = m_visits[volumeKey(source, {}, volume.mountPath)];
            if (visit.place.name.isEmpty() && !visit.place.run)
                visit = {FilePlace::ofRuns(spec, FilePlace::Reading), source, volume.mountPath};
            visit.isScanned = true;
        }
        planVisits();
        next({});
    });
}

void ResultsReader::open(const QString &key, const Callback<void> &next)
{
    m_session = nullptr;
    auto *attempt = new QObject(m_steps.get());
    auto *deadline = new QTimer(m_steps.get());
    const auto cause = std::make_shared<QString>();
    deadline->setSingleShot(true);
    deadline->callOnTimeout(this, [=, this] {
        delete attempt;
        m_results.hasTimedOut = true;
        fail(m_visits[key],
             {Error::Unreachable, Tr::tr("The pod that reads it has not started yet. %1").arg(*cause).trimmed()});
        next({});
    });
    if (m_query.patience)
        deadline->start(*m_query.patience);
    const auto noteCause = [cause](const QString &reason) { *cause = reason; };
    m_cluster->files()->open(m_visits[key].place, attempt, noteCause, [=, this](const Result<FileSession *> &session) {
        deadline->stop();
        m_session = session.value_or(nullptr);
        if (!session && session.error().kind != Error::NotFound)
            fail(m_visits[key], session.error());
        next({});
    });
}

void ResultsReader::scan(const QString &key, const Callback<void> &next)
{
    if (!m_session || !m_visits[key].isScanned) {
        next({});
        return;
    }
    const auto work = [folder = QDir::cleanPath(m_visits[key].mountPath + "/runs"_L1), query = m_query](
                          RemoteShell &shell) { return scanRuns(shell, folder, query.nameSpace, query.measuresSizes); };
    m_session->call<RunScan>(work, m_session, [=, this](const Result<RunScan> &found) {
        Visit &visit = m_visits[key];
        if (!found)
            fail(visit, found.error());
        else if (found->storeBytes)
            m_results.storeBytes.insert(visit.title, *found->storeBytes);
        for (const Run &run : found ? found->runs : QList<Run>())
            takeFolder(visit, run);
        next({});
    });
}

void ResultsReader::takeFolder(Visit &visit, Run found)
{
    const QString ending = u'/' + found.id();
    bool isKnown = std::ranges::any_of(
        m_jobs, [&](const JobPtr &job) { return job->name == found.name() && job->runDir.endsWith(ending); });
    // A copy that continues in this folder has it too, under its own name.
    for (Run &run : m_results.runs) {
        const bool isOwner = run.name() == found.name();
        if (!run.folder.endsWith(ending))
            continue;
        isKnown |= isOwner;
        if (run.job && !std::exchange(run.hasFolder, true)) {
            run.record = found.trouble.isEmpty() ? found.record : run.record;
            run.times = withFolderTimes(found.times, *run.job);
            run.bytes = isOwner ? found.bytes : std::nullopt;
        }
    }
    if (isKnown)
        return;
    found.place.user = std::exchange(found.place, visit.place).user;
    // The run may have had the volume at another path.
    const QString logDir = found.record.logDir.endsWith(ending + "/logs"_L1) ? QString() : found.record.logDir;
    found.curves = CurveSource::ofRun(m_cluster->context(), found.folder, logDir);
    if (!logDir.isEmpty())
        found.window = TimeWindow::of(found.name(), logDir, found.times.startedAt, found.times.endedAt);
    const auto means = [&found](const QString &name) { return !runsMeantBy(name, {found}).isEmpty(); };
    if (!m_query.names.isEmpty() && std::ranges::none_of(m_query.names, means))
        return;
    if (m_query.readsCurves && isWithin(found.curves->folder, visit.mountPath))
        visit.curves.append(m_results.runs.size());
    else if (m_query.readsCurves)
        found.trouble = Tr::tr("Its logs are in %1, on another volume than its folder.").arg(logDir);
    m_results.runs.append(found);
}

void ResultsReader::sync(const QString &key, const Callback<void> &next)
{
    if (!m_session) {
        next({});
        return;
    }
    QList<CurveSource> sources;
    QList<bool> haveEnded;
    for (const qsizetype index : std::as_const(m_visits[key].curves)) {
        const Run &run = m_results.runs[index];
        sources.append(*run.curves);
        haveEnded.append(!run.job || hasEnded(run.job->progress.state));
    }
    const auto work = [sources, haveEnded](RemoteShell &shell) {
        CurveCache cache;
        const Result<QList<Result<void>>> outcomes =
            sources.isEmpty() ? QList<Result<void>>() : syncCurves(shell, cache, sources);
        for (qsizetype index = 0; outcomes && index < sources.size(); ++index)
            cache.setComplete(sources[index].key, haveEnded[index] && (*outcomes)[index]);
        return outcomes;
    };
    m_session->call<QList<Result<void>>>(work, m_session, [=, this](const Result<QList<Result<void>>> &outcomes) {
        std::exchange(m_session, nullptr)->deleteLater();
        if (!outcomes)
            fail(m_visits[key], outcomes.error());
        for (qsizetype index = 0; outcomes && index < outcomes->size(); ++index) {
            if (const Result<void> &outcome = (*outcomes)[index]; !outcome)
                m_results.runs[m_visits[key].curves[index]].trouble = outcome.error().message;
        }
        next({});
    });
}

void ResultsReader::fail(const Visit &visit, const Error &error)
{
    const QString message = Tr::tr("Cannot read %1. %2").arg(visit.title, error.message);
    for (const qsizetype index : visit.runs + visit.curves)
        m_results.runs[index].trouble = message;
    if (visit.runs.isEmpty() && visit.curves.isEmpty())
        m_results.troubles.append(message);
}

void ResultsReader::choose(const Callback<void> &next)
{
    QList<Run> chosen = m_query.names.isEmpty() ? m_results.runs : QList<Run>();
    for (const QString &name : std::as_const(m_query.names)) {
        const QList<Run> meant = runsMeantBy(name, m_results.runs);
        if (meant.isEmpty()) {
            Error error = noSuchRun(name, m_query.nameSpace);
            error.detail = m_results.troubles.join(u' ');
            next(failure(error));
            return;
        }
        chosen += meant;
    }
    std::ranges::sort(chosen, {}, [](const Run &run) { return std::tuple(run.name(), run.createdAt(), run.id()); });
    chosen.erase(std::ranges::unique(chosen, {}, &Run::id).begin(), chosen.end());
    if (!m_query.names.isEmpty())
        m_results.troubles.clear();
    for (Run &run : chosen)
        run.params = paramsOf(run.record.command, run.record.variables);
    m_results.runs = chosen;
    next({});
}

void ResultsReader::summarise(const Callback<void> &next)
{
    const auto work = [runs = m_results.runs]() mutable -> Result<QList<Run>> {
        CurveCache cache;
        for (Run &run : runs) {
            if (const Result<void> goesOn = checkForInterruption(); !goesOn)
                return failure(goesOn.error());
            if (run.curves)
                run.metrics = metricsFrom(cache.summariesOf(run.curves->key, run.window));
        }
        return cache.status().map([&runs] { return runs; });
    };
    new Task<QList<Run>>(m_steps.get(), work, [this, next](const Result<QList<Run>> &runs) {
        next(runs.map([this](const QList<Run> &summarised) { m_results.runs = summarised; }));
    });
}

void readResults(const std::shared_ptr<Cluster> &cluster, const ResultsQuery &query, QObject *owner,
                 const Callback<Results> &done)
{
    auto *reader = new ResultsReader(cluster, owner);
    reader->read(query, [reader, done](const Result<Results> &results) {
        reader->deleteLater();
        done(results);
    });
}

} // namespace gpuperch
