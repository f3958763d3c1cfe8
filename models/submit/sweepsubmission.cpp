#include "models/submit/sweepsubmission.h"

#include <QPointer>

namespace gpuperch {

namespace {

class SweepSubmission : public QObject
{
public:
    SweepSubmission(Cluster &cluster, SweepPlan sweep, Submitter::Mode mode, QObject *owner, Callback<Receipt> done)
        : QObject(owner), m_cluster(cluster), m_sweep(std::move(sweep)), m_mode(mode), m_done(std::move(done))
    {
        submit(0, Submitter::Mode::Check);
    }

    // The run under way is let finish, so that there is one way to clean up.
    void cancel() { m_isCancelled = true; }

private:
    void submit(qsizetype index, Submitter::Mode mode)
    {
        if (m_isCancelled) {
            undo({Error::Cancelled});
        } else if (m_sweep.missing.isEmpty()) {
            undo({Error::Taken, wholeSweepMessage(m_sweep.name), {}, 0, Field::Name});
        } else if (index < m_sweep.missing.size()) {
            m_cluster.submitter()->submit(m_sweep.missing[index].plan, mode, this,
                                          std::bind_front(&SweepSubmission::goOn, this, index, mode));
        } else if (mode != m_mode) {
            submit(0, m_mode);
        } else {
            if (!m_sweep.existing.isEmpty())
                m_receipt.notes.prepend(Tr::tr("This completes the sweep %1, which had %2 of its runs already.")
                                            .arg(m_sweep.name, QString::number(m_sweep.existing.size())));
            finish(m_receipt);
        }
    }

    void goOn(qsizetype index, Submitter::Mode mode, const Result<Receipt> &receipt)
    {
        if (receipt && mode == m_mode)
            add(*receipt);
        if (receipt)
            submit(index + 1, mode);
        else if (receipt.error().kind == Error::Taken && mode == Submitter::Mode::Check)
            skipIfOurs(index, receipt.error());
        else
            undo(receipt.error());
    }

    // For a back end whose facts do not list the runs.
    void skipIfOurs(qsizetype index, const Error &clash)
    {
        m_cluster.submitter()->recall(m_sweep.missing[index].job, this, [=, this](const Result<JobSpec> &existing) {
            if (!existing || existing->sweepMark != m_sweep.mark) {
                undo(clash);
                return;
            }
            m_sweep.existing.append(m_sweep.missing.takeAt(index).job.name);
            submit(index, Submitter::Mode::Check);
        });
    }

    void add(const Receipt &run)
    {
        if (m_mode == Submitter::Mode::Create)
            m_receipt.runs.append(run.job);
        m_receipt.job = m_receipt.runs.value(0);
        m_receipt.objects += run.objects;
        (m_receipt.warnings += run.warnings).removeDuplicates();
        (m_receipt.notes += run.notes).removeDuplicates();
    }

    // Only what this attempt created. The runs go first, since a claim stays for as long as a pod has it.
    void undo(const Error &cause)
    {
        const auto goOnAfter = [this, cause](const QString &complaint) {
            return [this, complaint, told = cause](const Result<void> &removal) mutable {
                if (!removal && removal.error().kind != Error::NotFound)
                    told.message = (told.message + u' ' + complaint).trimmed();
                undo(told);
            };
        };
        m_receipt.objects.removeIf([](const CreatedObject &object) { return object.kind != u"PersistentVolumeClaim"; });
        if (!m_receipt.runs.isEmpty()) {
            const JobRef run = m_receipt.runs.takeLast();
            m_cluster.control()->remove(run, this,
                                        goOnAfter(Tr::tr("The run %1 could not be deleted again.").arg(run.name)));
        } else if (!m_receipt.objects.isEmpty() && m_cluster.claimControl()) {
            const CreatedObject claim = m_receipt.objects.takeLast();
            m_cluster.claimControl()->remove(
                {.name = claim.name, .nameSpace = claim.nameSpace}, this,
                goOnAfter(Tr::tr("The claim %1 could not be deleted again.").arg(claim.name)));
        } else {
            finish(failure(cause));
        }
    }

    void finish(const Result<Receipt> &outcome)
    {
        deleteLater();
        std::exchange(m_done, nullptr)(outcome);
    }

    Cluster &m_cluster;
    SweepPlan m_sweep;
    const Submitter::Mode m_mode;
    Callback<Receipt> m_done;
    Receipt m_receipt;
    bool m_isCancelled = false;
};

} // namespace

Submitter::Cancel submitSweep(Cluster &cluster, const SweepPlan &sweep, Submitter::Mode mode, QObject *owner,
                              const Callback<Receipt> &done)
{
    return [submission = QPointer(new SweepSubmission(cluster, sweep, mode, owner, done))] {
        if (submission)
            submission->cancel();
    };
}

QString wholeSweepMessage(const QString &name)
{
    return Tr::tr("The sweep %1 exists already, with all its runs. Choose another name, or delete it first.").arg(name);
}

} // namespace gpuperch
