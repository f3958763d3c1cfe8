#include "models/operations/submit.h"

#include "base/logging.h"
#include "base/steps.h"
#include "models/code/codememory.h"
#include "models/domain/names.h"
#include "models/feeds/jobstore.h"
#include "models/operations/codedelivery.h"
#include "models/operations/runclaim.h"
#include "models/operations/sweepsubmission.h"
#include "models/planning/runrules.h"
#include "models/planning/sweep.h"
#include "models/rules/input/logdir.h"
#include "models/rules/input/runfolder.h"
#include "models/rules/output/copies.h"

#include <QPointer>

namespace gpuperch {

namespace {

constexpr qsizetype maxLostNames = 200;

Error worstProblemOf(const Plan &plan)
{
    const Problem worst = std::ranges::max(plan.problems, {}, &Problem::severity);
    return {.kind = worst.severity == Problem::Invalid ? Error::BadInput : Error::Refused,
            .message = worst.message,
            .field = worst.field};
}

/// One call of submit(). It deletes itself when it has reported.
class SubmitOperation : public QObject
{
public:
    SubmitOperation(std::shared_ptr<Cluster> cluster, SubmitRequest request, Submitter::Mode mode, QObject *owner,
                    PlanHandler onPlanned, Callback<SubmitResult> done, WaitHandler onProgress)
        : QObject(owner),
          m_cluster(std::move(cluster)),
          m_request(std::move(request)),
          m_mode(mode),
          m_onPlanned(std::move(onPlanned)),
          m_onProgress(onProgress ? std::move(onProgress) : [](const QString &) {}),
          m_done(std::move(done))
    {
        if (!m_request.spec.code.folder.isEmpty() && m_cluster->files())
            addStep(&SubmitOperation::takeSnapshot);
        if (!m_request.project.isEmpty() && m_cluster->namespaces())
            addStep(&SubmitOperation::findNamespace);
        attempt();
    }

    // What is only being read is dropped at once. What is being created is taken back first.
    void cancel()
    {
        m_isCancelled = true;
        if (m_cancelCreation) {
            m_cancelCreation();
        } else if (m_done) {
            m_calls.reset();
            QTimer::singleShot(0, this, [this] { finish(failure({Error::Cancelled})); });
        }
    }

private:
    void addStep(void (SubmitOperation::*step)(const Callback<void> &)) { m_calls->add(std::bind_front(step, this)); }

    void attempt()
    {
        addStep(&SubmitOperation::gatherFacts);
        if (m_request.naming != SubmitRequest::Naming::AsGiven)
            addStep(&SubmitOperation::listTakenNames);
        addStep(&SubmitOperation::plan);
        addStep(m_request.spec.isRun() && m_mode == Submitter::Mode::Create ? &SubmitOperation::prepareRun
                                                                            : &SubmitOperation::create);
        m_calls->run([this](const Result<void> &outcome) {
            m_cancelCreation = nullptr;
            if (!outcome && hasLostName(outcome.error())) {
                qCInfo(lcSubmit) << "Another client has taken the name" << m_planned.request.spec.name;
                m_lostNames.append(m_planned.request.spec.name);
                attempt();
            } else {
                finish(outcome.map([this] { return m_result; }));
            }
        });
    }

    [[nodiscard]] bool hasLostName(const Error &error) const
    {
        return error.kind == Error::Taken && m_request.naming != SubmitRequest::Naming::AsGiven && !m_isCancelled
               && m_lostNames.size() < maxLostNames;
    }

    void takeSnapshot(const Callback<void> &next)
    {
        const auto work = [code = m_request.spec.code] { return gpuperch::takeSnapshot(code); };
        new Task<SnapshotPtr>(m_calls.get(), work, [this, next](const Result<SnapshotPtr> &snapshot) {
            if (const QString &expected = m_request.expectedCode;
                snapshot && !expected.isEmpty() && expected != (*snapshot)->code.hash) {
                next(failure(
                    {Error::Refused,
                     Tr::tr(
                         "The folder has changed since it was submitted. Submit it again to run it as it is now.")}));
                return;
            }
            next(snapshot.map([this](const SnapshotPtr &taken) {
                m_snapshot = taken;
                m_request.spec.code = taken->code;
            }));
        });
    }

    void findNamespace(const Callback<void> &next)
    {
        m_cluster->namespaces()->findProject(
            m_request.project, m_calls.get(), [this, next](const Result<QString> &found) {
                next(found.map([this](const QString &nameSpace) { m_request.spec.nameSpace = nameSpace; }));
            });
    }

    void gatherFacts(const Callback<void> &next)
    {
        // A name that no namespace can have is reported by the plan.
        const QString &wanted = m_request.spec.nameSpace;
        m_cluster->submitter()->gatherFacts(
            isLabelName(wanted) ? wanted : m_cluster->defaultNamespace(), m_calls.get(),
            [this, next](const Result<ClusterFacts> &facts) {
                next(facts.map([this](const ClusterFacts &found) { m_planned.facts = found; }));
            });
    }

    void listTakenNames(const Callback<void> &next)
    {
        listJobs(m_cluster->jobs(), {m_request.spec.nameSpace}, m_calls.get(),
                 [this, next](const Result<Listing<JobPtr>> &jobs) {
                     next(jobs.map([this](const Listing<JobPtr> &found) {
                         m_takenNames = namesInUse(found.rows, m_planned.facts);
                     }));
                 });
    }

    void plan(const Callback<void> &next)
    {
        m_planned.request = withFreeName(m_request, m_takenNames + m_lostNames);
        JobSpec &spec = m_planned.request.spec;
        // The same command again completes a sweep that was cut short, instead of beginning another.
        if (m_request.naming == SubmitRequest::Naming::Numbered && !spec.sweep.isEmpty() && m_lostNames.isEmpty()) {
            if (const QString earlier =
                    interruptedSweepLike(spec.isRun() ? settledRun(spec, m_planned.facts).spec : spec,
                                         m_request.namePrefix, m_planned.facts);
                !earlier.isEmpty())
                spec.name = earlier;
        }
        if (spec.stamp.isEmpty())
            spec.stamp = newStamp();
        m_planned.plan = planRequest(m_cluster->submitter()->planner(), m_planned.request, m_planned.facts);
        for (const QString &warning : m_snapshot ? m_snapshot->survey.warnings : QStringList())
            m_planned.plan.problems.append({Field::Code, warning, Problem::Warning});
        if (m_onPlanned)
            m_onPlanned(m_planned);
        next(m_planned.plan.isAcceptable() ? Result<void>() : failure(worstProblemOf(m_planned.plan)));
    }

    [[nodiscard]] Delivery delivery() const
    {
        const JobSpec &run = m_planned.plan.resolved;
        const ClaimFacts *claim = m_planned.facts.claim(run.volumes.value(runVolumeIndex(run)).source);
        const auto *sweep = std::any_cast<SweepPlan>(&m_planned.plan.payload);
        return {m_snapshot, run, claim ? claim->id : QString(), sweep ? sweep->missing.size() : 1};
    }

    // A claim and an upload last, so they wait until the cluster has accepted the jobs in a dry run.
    void prepareRun(const Callback<void> &next)
    {
        const auto goOn = [this, next](const Result<std::optional<Code>> &packed) {
            const bool makesClaim = m_planned.plan.newRunClaim.has_value();
            if (packed && (makesClaim || !*packed))
                addStep(&SubmitOperation::check);
            if (makesClaim)
                addStep(&SubmitOperation::createClaim);
            if (packed && !*packed)
                addStep(&SubmitOperation::upload);
            addStep(&SubmitOperation::replan);
            addStep(&SubmitOperation::create);
            Code &code = m_planned.request.spec.code;
            next(packed.map([&code](const std::optional<Code> &whole) { code = whole.value_or(code); }));
        };
        if (m_snapshot)
            packCode(*m_cluster, delivery(), (m_request.isWatched || m_hasUploaded) && !m_planned.plan.newRunClaim,
                     m_calls.get(), goOn);
        else
            goOn(m_planned.request.spec.code);
    }

    void check(const Callback<void> &next)
    {
        submitRuns(*m_cluster, m_planned.plan, Submitter::Mode::Check, m_calls.get(),
                   [next](const Result<SubmitResult> &checked) { next(checked.map([](const SubmitResult &) {})); });
    }

    void createClaim(const Callback<void> &next)
    {
        provideRunClaim(*m_cluster, m_request.spec.nameSpace, *m_planned.plan.newRunClaim, m_calls.get(),
                        [this, next](const Result<ClusterFacts> &facts) {
                            next(facts.map([this](const ClusterFacts &found) {
                                m_claims = {{u"PersistentVolumeClaim"_s, m_planned.plan.newRunClaim->source,
                                             m_request.spec.nameSpace}};
                                m_planned.facts.claims = found.claims;
                            }));
                        });
    }

    void upload(const Callback<void> &next)
    {
        uploadCode(*m_cluster, delivery(), m_calls.get(), m_onProgress, [this, next](const Result<Code> &code) {
            m_hasUploaded = code.has_value();
            next(code.map([this](const Code &sent) { m_planned.request.spec.code = sent; }));
        });
    }

    // The code's way has no bearing on what else is planned, so there is nothing new to tell.
    void replan(const Callback<void> &next)
    {
        m_planned.plan = planRequest(m_cluster->submitter()->planner(), m_planned.request, m_planned.facts);
        if (m_snapshot)
            rememberSource(m_snapshot->code);
        rememberRunVolume(m_cluster->context(), m_planned.plan.resolved);
        next(m_planned.plan.isAcceptable() ? Result<void>() : failure(worstProblemOf(m_planned.plan)));
    }

    void create(const Callback<void> &next)
    {
        qCInfo(lcSubmit) << (m_mode == Submitter::Mode::Check ? "Checking" : "Submitting")
                         << (m_request.manifest ? u"a manifest"_s : m_planned.request.spec.name) << "in"
                         << m_request.spec.nameSpace;
        m_cancelCreation = submitRuns(*m_cluster, m_planned.plan, m_mode, m_calls.get(),
                                      [this, next](const Result<SubmitResult> &result) {
                                          next(result.map([this](const SubmitResult &created) { m_result = created; }));
                                      });
    }

    void finish(Result<SubmitResult> result)
    {
        if (!m_done)
            return;
        if (result) {
            result->objects = m_claims + result->objects;
            result->job = m_cluster->qualified(result->job);
            std::ranges::transform(result->runs, result->runs.begin(), std::bind_front(&Cluster::qualified, m_cluster));
        } else if (m_request.manifest) {
            // A manifest has no field or flag to blame.
            result.error().field = Field::None;
        }
        qCInfo(lcSubmit) << (result ? "The submission succeeded." : "The submission failed.");
        deleteLater();
        std::exchange(m_done, nullptr)(result);
    }

    const std::shared_ptr<Cluster> m_cluster;
    SubmitRequest m_request;
    const Submitter::Mode m_mode;
    const PlanHandler m_onPlanned;
    const WaitHandler m_onProgress;
    Callback<SubmitResult> m_done;
    QStringList m_takenNames;
    QStringList m_lostNames;
    SnapshotPtr m_snapshot;
    bool m_hasUploaded = false;
    QList<CreatedObject> m_claims;
    PlannedRequest m_planned;
    SubmitResult m_result;
    Submitter::Cancel m_cancelCreation;
    bool m_isCancelled = false;
    /// It owns the requests too. It is declared last, so that they end before their cluster.
    std::unique_ptr<Steps> m_calls = std::make_unique<Steps>();
};

} // namespace

Submitter::Cancel submit(std::shared_ptr<Cluster> cluster, SubmitRequest request, Submitter::Mode mode, QObject *owner,
                         PlanHandler onPlanned, Callback<SubmitResult> done, WaitHandler onProgress)
{
    const QPointer operation = new SubmitOperation(std::move(cluster), std::move(request), mode, owner,
                                                   std::move(onPlanned), std::move(done), std::move(onProgress));
    return [operation] {
        if (operation)
            operation->cancel();
    };
}

void prepareCopy(Cluster &cluster, const Job &job, QObject *owner, const Callback<SubmitRequest> &done)
{
    cluster.submitter()->fetchSpec(
        job.ref(), owner, [done, isNumbered = job.isNumbered](const Result<JobSpec> &recalled) {
            done(recalled.map([isNumbered](const JobSpec &spec) { return requestForCopy(spec, isNumbered); }));
        });
}

} // namespace gpuperch
