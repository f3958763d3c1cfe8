#include "k8s/submit/submission.h"

#include "k8s/api/apiclient.h"
#include "k8s/labels.h"
#include "k8s/submit/refusal.h"

#include <QTimer>
#include <QUuid>

using namespace std::chrono_literals;

namespace gpuperch::k8s {
namespace {

// The viewer of a job deleted a moment ago lingers until the garbage collector gets to it.
constexpr int lingerAttempts = 6;
constexpr auto lingerPause = 500ms;

QJsonObject marked(QJsonObject object, const QString &mark)
{
    QJsonObject metadata = object.value("metadata"_L1).toObject();
    QJsonObject annotations = metadata.value("annotations"_L1).toObject();
    annotations[annotation::submission] = mark;
    metadata["annotations"_L1] = annotations;
    object["metadata"_L1] = metadata;
    return object;
}

} // namespace

Submission::Submission(ApiClient &client, Manifests manifests, Submitter::Mode mode, QObject *owner,
                       Callback<Receipt> done)
    : QObject(owner),
      m_client(client),
      m_manifests(std::move(manifests)),
      m_done(std::move(done)),
      m_mark(QUuid::createUuid().toString(QUuid::WithoutBraces)),
      m_receipt{m_manifests.ref}
{
    const auto viewer = [this] { return m_manifests.viewerFor(m_manifests.job); };
    m_steps.emplace_back([this] { check(resource::jobs, m_manifests.job); });
    m_steps.emplace_back([this] { checkPodOf(m_manifests.job); });
    for (const QJsonObject &claim : std::as_const(m_manifests.claims))
        m_steps.emplace_back([this, claim] { check(resource::claims, claim); });
    if (m_manifests.viewerFor) {
        m_steps.emplace_back([this, viewer] { check(resource::deployments, viewer(), lingerAttempts); });
        m_steps.emplace_back([this, viewer] { checkPodOf(viewer()); });
    }

    if (mode == Submitter::Mode::Create) {
        for (const QJsonObject &claim : std::as_const(m_manifests.claims))
            m_steps.emplace_back([this, claim] { create(resource::claims, claim); });
        m_steps.emplace_back([this] { create(resource::jobs, m_manifests.job); });
        if (m_manifests.viewerFor)
            m_steps.emplace_back([this, viewer] { create(resource::deployments, viewer()); });
    }
    advance();
}

void Submission::advance()
{
    if (m_isCancelled) {
        rollBack({Error::Cancelled, Tr::tr("The submission was interrupted.")});
    } else if (m_steps.empty()) {
        finish(m_receipt);
    } else {
        const std::function<void()> step = std::move(m_steps.front());
        m_steps.pop_front();
        step();
    }
}

void Submission::check(const Resource &kind, const QJsonObject &object, int attemptsLeft)
{
    const QString path = withQuery(kind.path(m_manifests.ref.nameSpace), "dryRun", u"All"_s);
    m_client.post(path, object, this, [=, this](const Result<Reply> &reply) {
        const bool isPod = object["kind"_L1] == "Pod"_L1;
        if (reply) {
            noteWarnings(reply->warnings);
            advance();
        } else if (const auto obstacle = isPod ? passingObstacle(reply.error()) : std::nullopt) {
            noteWarnings({*obstacle});
            advance();
        } else if (reply.error().kind == Error::Taken && attemptsLeft > 0) {
            QTimer::singleShot(lingerPause, this, [=, this] { check(kind, object, attemptsLeft - 1); });
        } else {
            finish(failure(explainRefusal(object, reply.error())));
        }
    });
}

// Quotas and Pod Security judge only pods: a Job passes even if it will never get one.
void Submission::checkPodOf(const QJsonObject &workload)
{
    const QJsonValue podTemplate = workload["spec"_L1]["template"_L1];
    QJsonObject metadata = podTemplate["metadata"_L1].toObject();
    metadata["generateName"_L1] = QString(m_manifests.ref.name + u'-');
    metadata["namespace"_L1] = m_manifests.ref.nameSpace;
    check(resource::pods, resource::pods.object({{u"metadata"_s, metadata}, {u"spec"_s, podTemplate["spec"_L1]}}));
}

void Submission::create(const Resource &kind, const QJsonObject &object)
{
    const CreatedObject identity{QString::fromLatin1(kind.kind), object["metadata"_L1]["name"_L1].toString(),
                                 m_manifests.ref.nameSpace};
    m_client.post(kind.path(identity.nameSpace), marked(object, m_mark), this, [=, this](const Result<Reply> &reply) {
        // With no answer, the object may exist all the same.
        if (reply || reply.error().kind == Error::Unreachable)
            m_created.append({kind.path(identity.nameSpace, identity.name), identity.kind + u' ' + identity.name});
        if (!reply) {
            rollBack(explainRefusal(object, reply.error()));
            return;
        }
        if (identity.kind == u"Job") {
            m_manifests.job = reply->json();
            m_receipt.job.id = m_manifests.job.value("metadata"_L1)["uid"_L1].toString();
        }
        m_receipt.objects.append(identity);
        noteWarnings(reply->warnings);
        advance();
    });
}

void Submission::noteWarnings(const QStringList &warnings)
{
    m_receipt.warnings += warnings;
    m_receipt.warnings.removeDuplicates();
}

void Submission::rollBack(const Error &cause)
{
    if (m_created.isEmpty()) {
        finish(failure(cause));
        return;
    }
    const Created created = m_created.takeLast();
    const auto goOn = [this, cause, created](const Result<Reply> &reply) {
        Error reported = cause;
        if (!reply && reply.error().kind != Error::NotFound)
            reported.message +=
                u' ' + Tr::tr("%1 may have been left behind; delete it if so.").arg(created.description);
        rollBack(reported);
    };
    m_client.get(created.path, this, [this, goOn, created](const Result<Reply> &reply) {
        const QJsonValue metadata = reply.value_or(Reply()).json().value("metadata"_L1);
        if (metadata["annotations"_L1][annotation::submission] == m_mark)
            m_client.remove(created.path, metadata["uid"_L1].toString(), this, goOn);
        else
            goOn(reply);
    });
}

void Submission::finish(const Result<Receipt> &result)
{
    deleteLater();
    // A copy, because the callback may destroy the owner, and this object with it.
    std::exchange(m_done, nullptr)(result);
}

} // namespace gpuperch::k8s
