#include "k8s/volumes/kubefiles.h"

#include "base/filenames.h"
#include "base/text.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/cache/store.h"
#include "k8s/creation/factgathering.h"
#include "k8s/manifests/claimusers.h"
#include "k8s/manifests/jobmanifest.h"
#include "k8s/manifests/original.h"
#include "k8s/manifests/viewer.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/podsets.h"
#include "k8s/objects/records.h"
#include "k8s/streams/podwait.h"
#include "k8s/volumes/podfiles.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/runfolder.h"

#include <QDir>
#include <QTimer>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

// Curves, logs and files are often asked for one after the other.
constexpr auto readerLinger = 5s;

/// Returns the container of `pod` that runs and has the same files at the same path, or an empty string.
QString containerWith(const HelperMount &wanted, const Json &pod)
{
    if (valueAt(pod, "metadata.deletionTimestamp").is_string())
        return {};
    const Json container = mainContainerIn(pod);
    const auto isThatOne = [&container](const Json &status) {
        return valueAt(status, "name") == valueAt(container, "name") && valueAt(status, "state.running").is_object();
    };
    const auto isSameMount = [&wanted](const Json &mount) {
        return picked(mount, {"mountPath", "subPath"}) == picked(wanted.mount, {"mountPath", "subPath"});
    };
    const bool serves = std::ranges::any_of(arrayAt(pod, "status.containerStatuses"), isThatOne)
                        && std::ranges::any_of(arrayAt(container, "volumeMounts"), isSameMount);
    return serves ? textAt(container, "name") : QString();
}

} // namespace

void KubeFiles::open(const FilePlace &place, QObject *owner, WaitHandler onWait, Callback<FileSession *> done)
{
    const Opening opening{place, owner, onWait ? onWait : [](const QString &) {}, done};
    if (place.kind == FilePlace::Claim) {
        openHelper(opening, HelperMount::ofClaim(place.nameSpace, place.name));
    } else if (place.kind == FilePlace::RunVolume) {
        openRunVolume(opening);
    } else {
        fetchJob(m_client, {place.nameSpace, place.name, {}, place.jobKind}, owner,
                 [this, opening](const Result<Reply> &job) {
                     job ? openJob(opening, job->json()) : opening.done(failure(job.error()));
                 });
    }
}

void KubeFiles::openJob(Opening opening, const Json &job)
{
    const FilePlace &place = opening.place;
    const auto record = decodeOne<JobRecord>(jsonBytes(job, JsonLayout::Indented));
    const Json pod = mainTemplateOf(job);
    opening.workingDir = record.row.runDir.isEmpty() ? textAt(mainContainerIn(pod), "workingDir") : record.row.runDir;
    const bool standsAlone = place.path.startsWith(u'/') || opening.workingDir.isEmpty();
    const Result<LogMount> mount = logMountOf(job, standsAlone ? place.path : opening.workingDir + u'/' + place.path);
    const JobState state = record.row.progress.state;
    const bool isOnVolume = mount && !mount->volume.empty() && !hasMember(mount->mount, "subPathExpr");
    if (!isOnVolume && (state >= JobState::Suspended || (place.purpose != FilePlace::Copying && !record.hasReadyPod))) {
        opening.done(failure({Error::Incompatible,
                              Tr::tr("%1 is not running, and “%2” is on none of its volumes. Only a volume keeps files "
                                     "while the job has no pod.")
                                  .arg(place.name, shownFileName(place.path))}));
        return;
    }
    // A run's folder is there from the first attempt on, and its script must have made it before a copy arrives.
    const bool isAwaited =
        place.purpose == FilePlace::Copying && state < JobState::Suspended && record.row.runDir.isEmpty();
    if (!isOnVolume || isAwaited) {
        awaitOwnPod(opening);
        return;
    }

    QStringList lists = record.podCollections();
    if (place.purpose != FilePlace::Copying)
        lists.append(resource::pods.labelled(place.nameSpace, label::viewerOf + u'=' + place.name));
    const HelperMount wanted{place.nameSpace, mount->volume, mount->mount, objectAt(pod, "spec"), {}, false, pod};
    m_client.getAll(lists, opening.owner, [=, this](const QList<Result<Reply>> &replies) {
        QList<Json> pods;
        for (const Result<Reply> &reply : replies)
            pods += objectsAt(objectIn(reply), "items");
        openAmong(opening, job, wanted, pods);
    });
}

void KubeFiles::openAmong(const Opening &opening, const Json &job, HelperMount wanted, const QList<Json> &pods)
{
    for (const Json &pod : pods) {
        if (hasMember(wanted.volume, "hostPath") && wanted.node.isEmpty())
            wanted.node = textAt(pod, "spec.nodeName");
    }
    const auto running =
        std::ranges::find_if(pods, [&wanted](const Json &pod) { return !containerWith(wanted, pod).isEmpty(); });
    if (running == pods.end() || !opening.place.user.isEmpty()) {
        openHelper(opening, wanted);
        return;
    }
    const FileHost host{.place = {textAt(job, "metadata.namespace"), nameIn(*running), containerWith(wanted, *running)},
                        .workingDir = bytesOfFileName(opening.workingDir)};
    // The image may lack the programs that are needed, or the pod may be about to end. The volume is there all the
    // same.
    auto *session = new PodFiles(m_client, host, m_mayWrite, opening.owner);
    const QByteArray tools = opening.place.purpose == FilePlace::Copying ? PodShell::copyTools.latin1() : "grep xargs";
    const auto probe = [tools](RemoteShell &shell) {
        return shell.ask("for tool in " + tools + "; do command -v $tool || return; done\n"
                         + readingScript("/dev/null", 0, 1));
    };
    session->call<QByteArray>(probe, opening.owner, [=, this](const Result<QByteArray> &found) {
        if (found) {
            opening.done(session);
            return;
        }
        session->deleteLater();
        found.error().kind == Error::Forbidden ? opening.done(failure(found.error())) : openHelper(opening, wanted);
    });
}

void KubeFiles::awaitOwnPod(const Opening &opening)
{
    const FilePlace &place = opening.place;
    waitForPod(m_cache, {place.nameSpace, place.name, {}, place.jobKind}, opening.owner, opening.onWait,
               [this, opening](const Result<PodContainer> &pod) {
                   opening.done(pod.map([&](const PodContainer &found) -> FileSession * {
                       return new PodFiles(m_client, {.place = found, .workingDir = bytesOfFileName(found.runDir)},
                                           m_mayWrite, opening.owner);
                   }));
               });
}

void KubeFiles::openRunVolume(const Opening &opening)
{
    gatherFacts(m_client, opening.place.nameSpace, opening.owner, [this, opening](const Result<ClusterFacts> &facts) {
        if (!facts) {
            opening.done(failure(facts.error()));
            return;
        }
        JobSpec run = *opening.place.run;
        run.volumes = {run.volumes.value(runVolumeIndex(run))};
        const Json pod = objectAt(jobManifest(run, *facts), "spec.template.spec");
        openHelper(opening, {.nameSpace = run.nameSpace,
                             .volume = valueAt(pod, "volumes.0"),
                             .mount = valueAt(pod, "containers.0.volumeMounts.0"),
                             .lender = pod,
                             .decidesStorage = opening.place.purpose == FilePlace::Copying});
    });
}

void KubeFiles::openHelper(const Opening &opening, HelperMount wanted)
{
    const FilePlace &place = opening.place;
    if (!place.user.isEmpty()) {
        setAt(wanted.lender, "securityContext.runAsUser", place.user.toLongLong());
        takeMember(wanted.lender, "containers");
    }
    if (place.purpose == FilePlace::Glancing || !m_mayWrite) {
        const Error refusal{Error::Incompatible, m_mayWrite
                                                     ? Tr::tr("No running job is using this volume.")
                                                     : Tr::tr("No running job is using this volume, and --read-only "
                                                              "forbids starting a helper pod to read it.")};
        QTimer::singleShot(0, opening.owner, [opening, refusal] { opening.done(failure(refusal)); });
        return;
    }
    const bool mayBind = place.purpose == FilePlace::Copying;
    const std::chrono::milliseconds linger = mayBind || place.kind == FilePlace::Claim ? 0s : readerLinger;
    const auto reopen = [=, this](QObject *session, const Callback<PodContainer> &reopened) {
        m_helpers.acquire(wanted, mayBind, linger, session, {}, [reopened](const Result<FileHost> &host) {
            reopened(host.map([](const FileHost &opened) { return opened.place; }));
        });
    };
    auto *lease = new QObject(opening.owner);
    m_helpers.acquire(wanted, mayBind, linger, lease, opening.onWait, [=, this](Result<FileHost> host) {
        if (!host) {
            lease->deleteLater();
            opening.done(failure(host.error()));
            return;
        }
        host->startsAtRoot = opening.place.kind == FilePlace::Claim;
        host->workingDir = bytesOfFileName(opening.workingDir);
        auto *session = new PodFiles(m_client, *host, true, opening.owner, reopen);
        lease->setParent(session);
        opening.done(session);
    });
}

} // namespace gpuperch::k8s
