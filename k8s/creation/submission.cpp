#include "k8s/creation/submission.h"

#include "base/logging.h"
#include "k8s/api/apiclient.h"
#include "k8s/api/resource.h"
#include "k8s/creation/refusal.h"
#include "k8s/manifests/hold.h"
#include "k8s/objects/discovery.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "k8s/objects/records.h"

#include <QUuid>

namespace gpuperch::k8s {

using namespace std::chrono_literals;

namespace {

constexpr auto retryPause = 500ms;
// Long enough for an API server to restart, or for a slow admission webhook to let the object through.
constexpr auto searchPatience = 30s;
// Short, since whoever waits has been refused already, or has asked to stop.
constexpr auto removalPatience = 3s;

// A name that the server chose could not be looked up if its reply were lost.
QString generatedName(const Json &object)
{
    return textAt(object, "metadata.generateName").left(58) + QUuid::createUuid().toString(QUuid::Id128).first(5);
}

QStringList waysInto(const Json &object)
{
    QStringList ways;
    for (const Json &port : kindIn(object) == u"Service" ? objectsAt(object, "spec.ports") : QList<Json>()) {
        if (textAt(object, "spec.type") == u"NodePort")
            ways.append(Tr::tr("Port %1 is open on every node as port %2.")
                            .arg(asInt(valueAt(port, "port")))
                            .arg(asInt(valueAt(port, "nodePort"))));
    }
    for (const Json &rule : kindIn(object) == u"Ingress" ? objectsAt(object, "spec.rules") : QList<Json>()) {
        for (const Json &path : objectsAt(rule, "http.paths"))
            ways.append(
                Tr::tr("The cluster's ingress serves it at %1.").arg(textAt(rule, "host") + textAt(path, "path")));
    }
    const std::optional<BoardCommand> board =
        isJobRow(object) ? decodeOne<JobRecord>(jsonBytes(object, JsonLayout::Indented)).boardInPod : std::nullopt;
    if (board && board->isPublic && !board->pathPrefix.isEmpty())
        ways.append(Tr::tr("TensorBoard answers only under %1/. Whoever you give that path to can read the logs.")
                        .arg(board->pathPrefix));
    return ways;
}

bool mayHaveArrived(const Error &error)
{
    return error.kind == Error::Unreachable && error.httpStatus != 429;
}

Error overtaken(const Json &job)
{
    return explainRefusal(job, {Error::Taken});
}

Result<void> outcomeOfChanging(const Json &unfinishedJob, const Result<Reply> &reply)
{
    return !reply && reply.error().kind == Error::Taken ? failure(overtaken(unfinishedJob)) : ignoringNotFound(reply);
}

Error leftIncomplete(const Json &job, Error cause)
{
    cause.message +=
        u' ' + Tr::tr("%1 has been left behind incomplete. Submit it again to complete it.").arg(nameIn(job));
    return cause;
}

} // namespace

Submission::Submission(ApiClient &client, Manifests manifests, Submitter::Mode mode, QObject *owner,
                       Callback<SubmitResult> done)
    : QObject(owner),
      m_client(client),
      m_manifests(std::move(manifests)),
      m_done(std::move(done)),
      m_mark(m_manifests.request + u'.' + QUuid::createUuid().toString(QUuid::Id128)),
      m_preflight(client, m_manifests)
{
    m_preflight.run([this, mode](const Result<PreflightResult> &checked) {
        if (!checked) {
            finish(failure(checked.error()));
            return;
        }
        m_checked = *checked;
        m_receipt.warnings = checked->warnings;
        m_receipt.notes = checked->notes;
        mode == Submitter::Mode::Create ? createAll() : finish(m_receipt);
    });
}

void Submission::cancel()
{
    const Error reason{Error::Cancelled, Tr::tr("The submission was interrupted.")};
    m_preflight.cancel(reason);
    m_steps.cancel(reason);
}

void Submission::createAll()
{
    // The held job comes first, so that whatever is left of a submission shows as one. Workloads that start at once
    // come last.
    QList<Json> objects = m_manifests.objects;
    std::ranges::stable_sort(objects, {}, [this, lead = m_manifests.firstJob()](const Json &object) {
        return kindIn(object) == u"Namespace" ? 0
               : isHeld(object)               ? (object == lead ? 1 : 2)
               : runsPods(object)             ? 3
                                              : 2;
    });
    if (!m_checked.unfinished.empty()) {
        m_steps.add(std::bind_front(&Submission::takeOverUnfinished, this));
        m_steps.add(std::bind_front(&Submission::labelLeftOvers, this, Json(m_manifests.request)));
        m_steps.add(std::bind_front(&Submission::removeUnfinished, this));
    }
    for (const Json &object : std::as_const(objects))
        addCreation(object);
    m_steps.run([this](const Result<void> &outcome) { outcome ? releaseAll() : rollBack(outcome.error()); });
}

// In reverse, so that the leading job is labelled as incomplete for as long as any is held.
void Submission::releaseAll()
{
    m_steps.add(std::bind_front(&Submission::labelLeftOvers, this, Json()));
    for (const Json &job : QList(m_held.crbegin(), m_held.crend()))
        m_steps.add([this, job](const auto &done) { release(job, QDeadlineTimer(searchPatience), done); });
    m_steps.run([this](const Result<void> &outcome) { outcome ? finish(m_receipt) : rollBack(outcome.error()); });
}

bool Submission::isHeld(const Json &object) const
{
    return m_checked.holdsJobs && canBeHeld(object);
}

// Its own client may only be slow. Taking over its mark fails if that one has released it meanwhile, and otherwise
// tells that one that it has lost.
void Submission::takeOverUnfinished(const Callback<void> &done)
{
    const Json &job = m_checked.unfinished;
    Json patch{{"metadata", picked(objectAt(job, "metadata"), {"resourceVersion"})}};
    mergeAt(patch, "metadata.annotations", {{annotation::submission, m_mark}});
    m_client.mergePatch(m_checked.paths.of(job), patch, this,
                        [=](const Result<Reply> &reply) { done(outcomeOfChanging(job, reply)); });
}

void Submission::removeUnfinished(const Callback<void> &done)
{
    const Json &job = m_checked.unfinished;
    m_client.remove(m_checked.paths.of(job), textAt(job, "metadata.uid"), this,
                    [=](const Result<Reply> &reply) { done(outcomeOfChanging(job, reply)); });
}

// Between the old job's removal and the new one's creation, only this label tells that no job has used these objects.
// Without the right to set it, the next attempt would refuse and name them.
void Submission::labelLeftOvers(const Json &request, const Callback<void> &done)
{
    Json patch = Json::object();
    mergeAt(patch, "metadata.labels", {{label::incomplete, request}});
    const auto relabel = [this, patch](const Json &object, const Callback<void> &next) {
        m_client.mergePatch(m_checked.paths.of(object), patch, this, [next](const Result<Reply> &reply) {
            next(reply || reply.error().kind == Error::Forbidden ? Result<void>() : failure(reply.error()));
        });
    };
    forEachInTurn(m_checked.leftOvers, this, relabel, done);
}

void Submission::addCreation(Json object)
{
    if (m_checked.reused.contains(object)) {
        if (isHeld(object))
            m_held.append(object);
        return;
    }
    if (nameIn(object).isEmpty())
        setAt(object, "metadata.name", generatedName(object));
    if (kindIn(object) == QLatin1StringView(resource::secrets.kind))
        mergeAt(object, "data", m_checked.borrowedData);
    m_steps.add([this, object](const Callback<void> &done) {
        create(object, QDeadlineTimer(searchPatience), [=, this](const Result<void> &outcome) {
            if (!outcome && isViewerService(object))
                m_receipt.warnings.append(missingServiceWarning(object) + u' ' + outcome.error().message);
            done(isViewerService(object) ? Result<void>() : outcome);
        });
    });
}

void Submission::create(const Json &object, QDeadlineTimer deadline, const Callback<void> &done)
{
    Json marked = isHeld(object)
                      ? held(object, m_manifests.request, m_checked.admitted.value(m_checked.paths.of(object)))
                      : object;
    mergeAt(marked, "metadata.annotations", {{annotation::submission, m_mark}});
    m_client.post(m_checked.paths.toCreate(object), marked, this, [=, this](const Result<Reply> &reply) {
        // What the replaced job owned is still being collected.
        const bool lingers = !reply && reply.error().kind == Error::Taken
                             && (!m_checked.unfinished.empty() || isViewerService(object))
                             && valueAt(object, "metadata.ownerReferences").is_array();
        if (lingers && !deadline.hasExpired() && !m_steps.isCancelled()) {
            QTimer::singleShot(retryPause, this, [=, this] { create(object, deadline, done); });
            return;
        }
        if (!reply && !mayHaveArrived(reply.error())) {
            done(failure(explainRefusal(object, reply.error())));
            return;
        }
        m_steps.addUndo(
            [this, object](const auto &next) { removeCreated(object, QDeadlineTimer(removalPatience), next); });
        if (reply) {
            m_receipt.warnings += reply->warnings;
            noteCreated(object, reply->json());
            done({});
        } else {
            lookForCreated(object, reply.error(), QDeadlineTimer(searchPatience), done);
        }
    });
}

// With no answer, the object may exist all the same. It is looked for, and never sent again.
void Submission::lookForCreated(const Json &object, const Error &cause, QDeadlineTimer deadline,
                                const Callback<void> &done)
{
    QTimer::singleShot(retryPause, this, [=, this] {
        m_client.get(m_checked.paths.of(object), this, [=, this](const Result<Reply> &reply) {
            if (const Json found = objectIn(reply); annotationOf(found, annotation::submission) == m_mark) {
                noteCreated(object, found);
                done({});
            } else if (!reply && reply.error().kind != Error::Forbidden && !deadline.hasExpired()
                       && !m_steps.isCancelled()) {
                lookForCreated(object, cause, deadline, done);
            } else {
                done(failure(cause));
            }
        });
    });
}

void Submission::noteCreated(Json planned, const Json &object)
{
    const CreatedObject entry{kindIn(object), nameIn(object), textAt(object, "metadata.namespace")};
    // In the order of the plan, which its preview has too.
    const auto rank = [this](const CreatedObject &each) {
        return std::ranges::find(m_manifests.objects, std::pair(each.kind, each.name),
                                 [](const Json &item) { return std::pair(kindIn(item), nameIn(item)); });
    };
    m_receipt.objects.insert(std::ranges::upper_bound(m_receipt.objects, rank(entry), {}, rank), entry);
    m_receipt.notes += waysInto(object);
    if (isHeld(planned)) {
        setAt(planned, "metadata.uid", valueAt(object, "metadata.uid"));
        m_held.insert(m_receipt.job.id.isEmpty() ? 0 : m_held.size(), planned);
    }
    for (const Json &part : m_manifests.isImported ? QList<Json>() : servicesFor(object))
        addCreation(part);
    if (!isJobRow(object) || !m_receipt.job.id.isEmpty())
        return;
    m_receipt.job = {entry.nameSpace, entry.name, textAt(object, "metadata.uid"),
                     shownNameOf(*servedKindOf(object).kind)};
    for (const Json &dependent : m_manifests.dependentsOf ? m_manifests.dependentsOf(object) : QList<Json>())
        addCreation(dependent);
}

void Submission::release(const Json &job, QDeadlineTimer deadline, const Callback<void> &done)
{
    const QString path = m_checked.paths.of(job);
    Json patch = releaseOf(job, m_checked.admitted.value(path));
    // The server refuses to change a uid, and so spares a namesake.
    mergeAt(patch, "metadata", picked(objectAt(job, "metadata"), {"uid"}));
    m_client.mergePatch(path, patch, this, [=, this](const Result<Reply> &reply) {
        const bool isCreatedHere = valueAt(job, "metadata.uid").is_string();
        if (reply && isCreatedHere && annotationOf(reply->json(), annotation::submission) != m_mark)
            finish(failure(overtaken(job)));
        else if (reply)
            done({});
        else if (reply.error().kind == Error::Unreachable && !deadline.hasExpired() && !m_steps.isCancelled())
            QTimer::singleShot(retryPause, this, [=, this] { release(job, deadline, done); });
        else
            done(failure(reply.error()));
    });
}

// If another run of the same command has taken this one for dead, what is left belongs to that one now.
void Submission::rollBack(const Error &cause)
{
    const auto undo = [this](const Error &reported) {
        m_steps.undo(reported, [this](const Error &error) { finish(failure(error)); });
    };
    if (m_held.isEmpty()) {
        undo(cause);
        return;
    }
    m_client.get(m_checked.paths.of(m_held.first()), this, [=, this](const Result<Reply> &reply) {
        const Json lead = objectIn(reply);
        if (reply && annotationOf(lead, annotation::submission) != m_mark && requestOf(lead) == m_manifests.request
            && !m_receipt.job.id.isEmpty())
            finish(failure(overtaken(lead)));
        else if (!m_checked.leftOvers.isEmpty()
                 && (reply ? labelOf(lead, label::incomplete) == m_manifests.request
                           : reply.error().kind != Error::NotFound))
            finish(failure(leftIncomplete(m_held.first(), cause)));
        else
            undo(!reply && reply.error().kind == Error::NotFound && cause.kind == Error::NotFound
                     ? overtaken(m_held.first())
                     : cause);
    });
}

void Submission::removeCreated(const Json &created, QDeadlineTimer deadline, const Callback<void> &done)
{
    // It goes with its owner, and a user may have no right to delete a Secret.
    if (m_manifests.dependentsOf && valueAt(created, "metadata.ownerReferences").is_array()) {
        done({});
        return;
    }
    qCInfo(lcSubmit) << "Taking back" << kindIn(created) << nameIn(created);
    const QString path = m_checked.paths.of(created);
    const auto report = [=, this](const Result<Reply> &reply) {
        if (!reply && reply.error().kind == Error::Unreachable && !deadline.hasExpired()) {
            QTimer::singleShot(retryPause, this, [=, this] { removeCreated(created, deadline, done); });
            return;
        }
        done(ignoringNotFound(reply).map_error([&created](const Error &error) {
            return Error{
                error.kind,
                Tr::tr("%1 %2 may have been left behind; delete it if so.").arg(kindIn(created), nameIn(created))};
        }));
    };
    m_client.get(path, this, [this, report, path](const Result<Reply> &reply) {
        if (const Json object = objectIn(reply); annotationOf(object, annotation::submission) == m_mark)
            m_client.remove(path, textAt(object, "metadata.uid"), this, report);
        else
            report(reply);
    });
}

void Submission::finish(Result<SubmitResult> result)
{
    if (result)
        result->warnings.removeDuplicates();
    deleteLater();
    // A copy, because the callback may destroy the owner, and this object with it.
    std::exchange(m_done, nullptr)(result);
}

} // namespace gpuperch::k8s
