#include "widgets/classes/classcurves.h"

#include "widgets/charts/chartlegend.h"
#include "widgets/charts/scalarchart.h"
#include "widgets/look/controls.h"
#include "widgets/look/placeholder.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QStackedWidget>

namespace gpuperch {

namespace {

constexpr qsizetype maxChartedStudents = 40;

JobPtr chartedJobOf(const Standing &student, bool takesEnded)
{
    JobPtr ended;
    for (const JobPtr &job : student.jobs) {
        if (job->logDir.isEmpty())
            continue;
        if (job->progress.state == JobState::Running)
            return job;
        if (takesEnded && !ended && hasEnded(job->progress.state) && mayHaveRun(*job))
            ended = job;
    }
    return ended;
}

} // namespace

ClassCurves::ClassCurves()
    : m_tags(makeComboBox()),
      m_remark(makeParagraph({}, role::muted)),
      m_chart(new ScalarChart),
      m_legend(new ChartLegend),
      m_placeholder(new Placeholder),
      m_pages(new QStackedWidget)
{
    m_tags->setAccessibleName(Tr::tr("Scalar"));
    m_tags->setFixedWidth(200);
    auto *logarithmic = new QCheckBox(Tr::tr("Log scale"));
    auto *smooth = new QCheckBox(Tr::tr("Smooth"));
    QHBoxLayout *toolbar = row({m_tags, logarithmic, smooth, m_remark}, 14);
    toolbar->setStretchFactor(m_remark, 1);
    QWidget *legend = makeScrollable(m_legend);
    legend->setFixedWidth(250);
    QVBoxLayout *chart = column({toolbar}, 6);
    chart->addWidget(fill(makeCard(), row({m_chart, legend}, 4), 10, 6), 1);
    m_placeholder->layout()->setContentsMargins({});
    m_pages->addWidget(m_placeholder);
    m_pages->addWidget(fill(new QWidget, chart));
    fill(this, column({m_pages}), 16, 8);

    connect(logarithmic, &QCheckBox::toggled, m_chart, &ScalarChart::setLogarithmic);
    connect(smooth, &QCheckBox::toggled, m_chart, &ScalarChart::setSmoothed);
    connect(m_tags, &QComboBox::activated, this, [this] { m_overlay.choose(m_tags->currentData().toString()); });
    connect(m_chart, &ScalarChart::stepPicked, m_legend, &ChartLegend::setStep);
    connect(&m_overlay, &ScalarOverlay::changed, this, &ClassCurves::refresh);
    refresh();
}

void ClassCurves::follow(const std::shared_ptr<Cluster> &cluster, const QList<Standing> &students, bool areChosen)
{
    m_jobs.clear();
    m_studentsByJob.clear();
    for (const Standing &student : students) {
        if (const JobPtr job = chartedJobOf(student, areChosen)) {
            m_jobs.append(job);
            m_studentsByJob.insert(job->id, student.seat.student.title());
        }
    }
    m_leftOut = std::max<qsizetype>(m_jobs.size() - maxChartedStudents, 0);
    m_jobs = m_jobs.mid(0, maxChartedStudents);
    m_areChosen = areChosen;
    m_overlay.follow(cluster, m_jobs, true);
    refresh();
}

void ClassCurves::refresh()
{
    QList<ChartSeries> all = m_overlay.series();
    for (ChartSeries &series : all) {
        const bool hasOtherRuns = std::ranges::count(all, series.jobId, &ChartSeries::jobId) > 1;
        const QString student = m_studentsByJob.value(series.jobId);
        series.name = hasOtherRuns ? u"%1 · %2"_s.arg(student, series.key.run) : student;
    }
    m_chart->setSeries(all);
    m_legend->setSeries(all);
    // An open list must not change under the pointer.
    if (!m_tags->view()->isVisible()) {
        m_tags->clear();
        for (const QString &tag : m_overlay.tags())
            m_tags->addItem(oneLine(tag, 200), tag);
        m_tags->setCurrentIndex(m_tags->findData(m_overlay.tag()));
    }

    QString trouble;
    bool isReading = false;
    for (const JobPtr &job : std::as_const(m_jobs)) {
        const ScalarReading *reading = m_overlay.readingOf(job->id);
        isReading |= !reading;
        if (reading && reading->error)
            trouble = oneLine(m_studentsByJob.value(job->id) + ": "_L1 + reading->error->message, 200);
    }
    m_remark->setText(!trouble.isEmpty() ? trouble
                      : m_leftOut > 0    ? Tr::tr("%1 more are left out. Select the students to show.").arg(m_leftOut)
                      : m_areChosen      ? Tr::tr("The latest job of each selected student.")
                                         : Tr::tr("Everybody's running job. Select students to see ended ones too."));
    const QString hint = m_areChosen
                             ? Tr::tr("Curves come from the TensorBoard event files in a job's logs directory.")
                             : Tr::tr("Running jobs appear here together. Select students to see their finished runs.");
    m_placeholder->present(isReading
                               ? Placeholder::Content{.title = Tr::tr("Reading the curves"), .isBusy = true}
                               : Placeholder::Content{Tr::tr("No curves yet"), trouble.isEmpty() ? hint : trouble});
    m_pages->setCurrentIndex(all.isEmpty() ? 0 : 1);
}

} // namespace gpuperch
