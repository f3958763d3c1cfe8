#include "widgets/nodes/nodedetails.h"

#include "base/duration.h"
#include "widgets/look/controls.h"
#include "widgets/look/rowtable.h"

#include <QDateTime>

namespace gpuperch {

namespace {

/// Adds up the holdings of each job's workers.
QList<GpuAllocation> byJob(const QList<GpuAllocation> &holdings)
{
    QList<GpuAllocation> merged;
    for (const GpuAllocation &holding : holdings) {
        const auto known = std::ranges::find_if(merged, [&holding](const GpuAllocation &each) {
            return each.nameSpace == holding.nameSpace
                   && (holding.job ? each.job == holding.job : each.pod == holding.pod);
        });
        if (known == merged.end())
            merged.append(holding);
        else
            known->count += holding.count;
    }
    return merged;
}

} // namespace

NodeDetails::NodeDetails()
    : m_title(makeParagraph({}, role::title)),
      m_state(makeParagraph({}, role::muted)),
      m_problems(column({}, 12)),
      m_table(new RowTable({{Tr::tr("Job"), 110, 3, RowTable::Column::Qualified},
                            {Tr::tr("Owner"), 70, 1, RowTable::Column::Secondary, 1},
                            {Tr::tr("Here"), 100, 0, RowTable::Column::Pill}})),
      m_noJobs(makeParagraph({}, role::muted)),
      m_showJob(m_table->addAction(Tr::tr("Show Job")))
{
    m_table->setAccessibleName(Tr::tr("Jobs on the node"));
    m_table->setSelectionMode(QTableView::SingleSelection);
    m_noJobs->setContentsMargins(13, 0, 13, 8);
    QWidget *problems = makeScrollable(fill(new QWidget, column({m_title, m_state, m_problems, nullptr}, 10), 13, 11));
    problems->setAccessibleName(Tr::tr("Problems of the node"));
    QVBoxLayout *jobs = column(
        {fill(new QWidget, row({makeLabel(Tr::tr("Jobs here"), role::title), nullptr, makeButton(m_showJob)}), 13, 6),
         m_noJobs},
        0);
    jobs->addWidget(m_table, 1000);
    jobs->addStretch(1);
    QHBoxLayout *cards = row({}, 12);
    cards->addWidget(fill(makeCard(), column({problems}), 1, 5), 1);
    cards->addWidget(fill(makeCard(), jobs, 1, 5), 1);
    fill(this, cards);

    connect(m_showJob, &QAction::triggered, this, [this] {
        if (const JobPtr job = selectedJob())
            emit jobRequested(job->ref());
    });
    connect(m_table, &RowTable::activated, m_showJob, &QAction::trigger);
    connect(m_table, &RowTable::selectedRowsChanged, this, [this] { m_showJob->setEnabled(selectedJob() != nullptr); });
}

NodeDetails::~NodeDetails()
{
    // The table's end may change its selection.
    m_table->disconnect(this);
}

void NodeDetails::present(const NodeHealth &health, const NodeGpus &gpus)
{
    const bool hasNode = !health.node.name.isEmpty();
    m_title->setText(hasNode ? health.node.name : Tr::tr("No node is selected"));
    QStringList sentences;
    if (hasNode && health.problems.isEmpty())
        sentences.append(Tr::tr("No problem is known."));
    if (health.node.isCordoned)
        sentences.append(Tr::tr("It is cordoned, which means that no new job starts here."));
    m_state->setText(sentences.join(u' '));
    m_state->setVisible(!sentences.isEmpty());
    presentProblems(health.problems);
    presentJobs(health, gpus);
    m_noJobs->setText(!hasNode    ? QString()
                      : gpus.used ? Tr::tr("No job holds a GPU here, and none failed here in the last day.")
                                  : Tr::tr("There is no job here that you are allowed to see."));
}

// The lines are kept, so that an update does not disturb somebody who is selecting their text.
void NodeDetails::presentProblems(const QList<NodeProblem> &problems)
{
    while (m_lines.size() < problems.size()) {
        const ProblemLine line{new QWidget,
                               new StatusDot,
                               makeLabel({}, role::strong),
                               makeLabel({}, role::muted),
                               makeParagraph(),
                               makeParagraph({}, role::muted)};
        QVBoxLayout *texts = column({line.message, line.evidence}, 2);
        texts->setContentsMargins(18, 0, 0, 0);
        m_problems->addWidget(fill(line.whole, column({row({line.dot, line.title, line.age, nullptr}), texts}, 2)));
        m_lines.append(line);
    }
    const qint64 now = QDateTime::currentSecsSinceEpoch();
    for (qsizetype index = 0; index < m_lines.size(); ++index) {
        const ProblemLine &line = m_lines[index];
        const NodeProblem problem = problems.value(index);
        line.whole->setVisible(index < problems.size());
        line.dot->setTone(problem.isUnhealthy ? Tone::Bad : Tone::Waiting);
        line.title->setText(oneLine(problem.title, 40));
        line.age->setText(problem.ageText(now));
        line.message->setText(problem.message);
        line.evidence->setText(oneLine(problem.evidence, 400));
        line.evidence->setVisible(!problem.evidence.isEmpty());
    }
}

void NodeDetails::presentJobs(const NodeHealth &health, const NodeGpus &gpus)
{
    QList<RowTable::Row> rows;
    m_jobs.clear();
    for (const auto &[nameSpace, pod, job, count] : byJob(gpus.holdings)) {
        rows.append({u"%1/%2"_s.arg(nameSpace, pod),
                     {nameSpace + u'/' + (job ? job->name : pod), job ? oneLine(job->owner, 80) : QString(),
                      Tr::tr("Holds %1")
                          .arg(gpus.unit.kind == Unit::Whole ? gpuCountText(static_cast<double>(count))
                                                             : QString::number(count))},
                     Tone::Good});
        m_jobs.append(job);
    }
    for (const NodeFailure &failure : health.failures) {
        const Job &job = *failure.job;
        rows.append({job.id,
                     {job.nameSpace + u'/' + job.name, oneLine(job.owner, 80),
                      Tr::tr("Failed %1 ago").arg(ageText(failure.at))},
                     Tone::Bad});
        m_jobs.append(failure.job);
    }
    m_table->setRows(rows);
    m_table->setVisible(!rows.isEmpty());
    m_noJobs->setVisible(rows.isEmpty());
}

JobPtr NodeDetails::selectedJob() const
{
    return m_jobs.value(m_table->selectedPositions().value(0, -1));
}

} // namespace gpuperch
