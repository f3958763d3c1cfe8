#include "models/operations/sweepsubmission.h"

#include "base/steps.h"
#include "models/planning/sweep.h"

#include <QPointer>

namespace gpuperch {

namespace {

/// It deletes itself when it has reported.
class SweepSubmission : public QObject
{
public:
    SweepSubmission(Cluster &cluster, SweepPlan sweep, Submitter::Mode mode, QObject *owner,
                    Callback<SubmitResult> done)
        : QObject(owner), m_cluster(cluster), m_sweep(std::move(sweep)), m_mode(mode), m_done(std::move(done))
    {
        for (const SweepPlan::Run &run : std::as_const(m_sweep.missing))
            m_steps.add(std::bind_front(&SweepSubmission::check, this, run));
        m_steps.run([this](const Result<void> &outcome) {
            if (!outcome)
                m_steps.undo(outcome.error(), [this](const Error &error) { finish(failure(error)); });
            else if (m_newRuns == 0)
                finish(failure({Error::Taken, wholeSweepMessage(m_sweep.name), {}, 0, Field::Name}));
            else
                finish(withNoteOnEarlierRuns(m_result));
        });
    }

    // The run under way is let finish, so that there is one way to clean up.
    void cancel() { m_steps.cancel(); }

private:
    void check(const SweepPlan::Run &run, const Callback<void> &next)
    {
        m_cluster.submitter()->submit(
            run.plan, Submitter::Mode::Check, this, [=, this](const Result<SubmitResult> &checked) {
                if (!checked) {
                    checked.error().kind == Error::Taken ? skipIfOurs(run, checked.error(), next)
                                                         : next(failure(checked.error()));
                    return;
                }
                ++m_newRuns;
                // Added steps come last, so every run is checked before any is created.
                if (m_mode == Submitter::Mode::Create)
                    m_steps.add(std::bind_front(&SweepSubmission::create, this, run));
                else
                    add(*checked);
                next({});
            });
    }

    // For a back end whose facts do not list the runs.
    void skipIfOurs(const SweepPlan::Run &run, const Error &clash, const Callback<void> &next)
    {
        m_cluster.submitter()->fetchSpec(run.job, this, [=, this](const Result<JobSpec> &existing) {
            const bool isOurs = existing && existing->sweepMark == m_sweep.mark;
            if (isOurs)
                m_sweep.existing.append(run.job.name);
            next(isOurs ? Result<void>() : failure(clash));
        });
    }

    void create(const SweepPlan::Run &run, const Callback<void> &next)
    {
        m_cluster.submitter()->submit(run.plan, Submitter::Mode::Create, this,
                                      [=, this](const Result<SubmitResult> &created) {
                                          next(created.map([this](const SubmitResult &made) {
                                              m_result.runs.append(made.job);
                                              add(made);
                                              addUndo(made);
                                          }));
                                      });
    }

    void add(const SubmitResult &run)
    {
        m_result.job = m_result.runs.value(0);
        m_result.objects += run.objects;
        (m_result.warnings += run.warnings).removeDuplicates();
        (m_result.notes += run.notes).removeDuplicates();
    }

    // Undoing goes backwards, so the run goes before its claims, which stay for as long as a pod has them.
    void addUndo(const SubmitResult &run)
    {
        for (const CreatedObject &object : run.objects) {
            if (object.kind != u"PersistentVolumeClaim" || !m_cluster.claimControl())
                continue;
            m_steps.addUndo([this, object](const Callback<void> &next) {
                m_cluster.claimControl()->remove(
                    {.name = object.name, .nameSpace = object.nameSpace}, this,
                    complainingWith(Tr::tr("The claim %1 could not be deleted again.").arg(object.name), next));
            });
        }
        m_steps.addUndo([this, job = run.job](const Callback<void> &next) {
            m_cluster.control()->remove(
                job, this, complainingWith(Tr::tr("The run %1 could not be deleted again.").arg(job.name), next));
        });
    }

    [[nodiscard]] static Callback<void> complainingWith(const QString &message, const Callback<void> &next)
    {
        return [=](const Result<void> &removal) {
            next(ignoringNotFound(removal).map_error(
                [&message](const Error &error) { return Error{error.kind, message}; }));
        };
    }

    [[nodiscard]] SubmitResult withNoteOnEarlierRuns(SubmitResult result) const
    {
        if (!m_sweep.existing.isEmpty())
            result.notes.prepend(Tr::tr("This completes the sweep %1, which had %2 of its runs already.")
                                     .arg(m_sweep.name, QString::number(m_sweep.existing.size())));
        return result;
    }

    void finish(const Result<SubmitResult> &outcome)
    {
        deleteLater();
        std::exchange(m_done, nullptr)(outcome);
    }

    Cluster &m_cluster;
    SweepPlan m_sweep;
    const Submitter::Mode m_mode;
    Callback<SubmitResult> m_done;
    Steps m_steps;
    SubmitResult m_result;
    int m_newRuns = 0;
};

Submitter::Cancel submitSweep(Cluster &cluster, const SweepPlan &sweep, Submitter::Mode mode, QObject *owner,
                              const Callback<SubmitResult> &done)
{
    return [submission = QPointer(new SweepSubmission(cluster, sweep, mode, owner, done))] {
        if (submission)
            submission->cancel();
    };
}

} // namespace

Submitter::Cancel submitRuns(Cluster &cluster, const Plan &plan, Submitter::Mode mode, QObject *owner,
                             const Callback<SubmitResult> &done)
{
    const auto *runs = std::any_cast<SweepPlan>(&plan.payload);
    return runs ? submitSweep(cluster, *runs, mode, owner, done) : cluster.submitter()->submit(plan, mode, owner, done);
}

} // namespace gpuperch
