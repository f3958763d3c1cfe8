#include "widgets/jobs/metricstab.h"

#include "models/domain/cluster.h"
#include "models/feeds/filescalarreader.h"
#include "models/rules/metrics/losschoice.h"
#include "widgets/charts/chartlegend.h"
#include "widgets/charts/scalarchart.h"
#include "widgets/look/controls.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QPainter>
#include <QStackedWidget>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

constexpr qsizetype maxChartedJobs = 8;
constexpr int legendWidth = 250;

/// One line that gives way to its neighbours, and ends in an ellipsis if it must.
class RemarkLabel : public QLabel
{
public:
    RemarkLabel()
    {
        setObjectName("metricsRemark");
        setTextFormat(Qt::PlainText);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        painter.setPen(Theme::current().muted);
        painter.drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideRight, width()));
    }
};

} // namespace

ForwardStatus MetricsTab::Launch::status() const
{
    return forward ? forward->status() : ForwardStatus{.stage = ForwardStatus::Ended, .error = error};
}

MetricsTab::MetricsTab()
    : m_overlay({.delay = 120ms}),
      m_tags(makeComboBox()),
      m_remark(new RemarkLabel),
      m_offers(new OfferBar),
      m_chart(new ScalarChart),
      m_legend(new ChartLegend),
      m_placeholder(new Placeholder),
      m_toolbar(makeToolbar()),
      m_pages(new QStackedWidget)
{
    QWidget *legend = makeScrollable(m_legend);
    legend->setMinimumWidth(legendWidth * 3 / 4);
    legend->setMaximumWidth(legendWidth);
    QHBoxLayout *plot = row({}, 4);
    plot->addWidget(m_chart, 3);
    plot->addWidget(legend, 1);
    m_pages->addWidget(fill(makeCard(), plot, 10, 6));
    m_placeholder->layout()->setContentsMargins({});
    m_pages->addWidget(m_placeholder);
    QVBoxLayout *page = column({m_toolbar}, 6);
    page->addWidget(m_pages, 1);
    fill(this, page, 16, 8);

    connect(m_chart, &ScalarChart::stepPicked, m_legend, &ChartLegend::setStep);
    connect(&m_overlay, &ScalarOverlay::changed, this, [this] {
        showTags();
        refresh();
    });
    refresh();
}

MetricsTab::~MetricsTab() = default;

QWidget *MetricsTab::makeToolbar()
{
    m_tags->setAccessibleName(Tr::tr("Scalar"));
    m_tags->setFixedWidth(220);
    auto *logarithmic = new QCheckBox(Tr::tr("Log scale"));
    auto *smooth = new QCheckBox(Tr::tr("Smooth"));
    connect(logarithmic, &QCheckBox::toggled, m_chart, &ScalarChart::setLogarithmic);
    connect(smooth, &QCheckBox::toggled, m_chart, &ScalarChart::setSmoothed);
    connect(m_tags, &QComboBox::currentIndexChanged, this,
            [this](int index) { m_overlay.choose(m_listedTags.value(index)); });

    QHBoxLayout *toolbar = row({m_tags, logarithmic, smooth, m_remark, m_offers}, 14);
    toolbar->setStretchFactor(m_remark, 1);
    return fill(new QWidget, toolbar);
}

void MetricsTab::setJobs(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs)
{
    const bool spansClusters =
        std::ranges::any_of(jobs, [&jobs](const JobPtr &job) { return job->context != jobs.first()->context; });
    const QList<JobPtr> charted = cluster && !spansClusters ? jobs.mid(0, maxChartedJobs) : QList<JobPtr>();
    if (cluster == m_cluster && charted == m_jobs && jobs.size() == m_selectedCount)
        return;
    std::erase_if(m_launches, [&](const auto &launch) {
        const auto job = std::ranges::find(charted, launch.first, &Job::id);
        return cluster != m_cluster || job == charted.end() || !(*job)->board.address.isEmpty();
    });
    m_cluster = cluster;
    m_jobs = charted;
    m_selectedCount = jobs.size();
    follow(m_isShown);
}

const QList<ChartSeries> &MetricsTab::series() const
{
    return m_chart->series();
}

void MetricsTab::showEvent(QShowEvent *)
{
    follow(true);
}

void MetricsTab::hideEvent(QHideEvent *)
{
    follow(false);
}

void MetricsTab::follow(bool isPolling)
{
    m_isShown = isPolling;
    m_overlay.follow(m_cluster, m_jobs, isPolling);
    showTags();
    refresh();
}

void MetricsTab::showTags()
{
    const QSignalBlocker quiet(m_tags);
    const QStringList tags = m_overlay.tags();
    // An open list must not change under the pointer.
    if (m_tags->view()->isVisible() && !tags.isEmpty())
        return;
    if (std::exchange(m_listedTags, tags) != tags) {
        QStringList titles;
        std::ranges::transform(tags, std::back_inserter(titles), [](const QString &tag) { return oneLine(tag, 200); });
        m_tags->clear();
        m_tags->addItems(titles);
        m_tags->view()->setMinimumWidth(std::min(m_tags->view()->sizeHintForColumn(0) + 24, 600));
    }
    m_tags->setCurrentIndex(static_cast<int>(tags.indexOf(m_overlay.tag())));
    m_tags->setToolTip(plainToolTip(m_tags->currentText()));
}

void MetricsTab::refresh()
{
    m_chart->setSeries(m_overlay.series());
    m_legend->setSeries(series());

    QStringList remarks;
    if (m_selectedCount > maxChartedJobs)
        remarks.append(Tr::tr("Only the first %1 of %2 jobs are charted.").arg(maxChartedJobs).arg(m_selectedCount));
    Placeholder::Content placeholder{Tr::tr("No job selected"),
                                     Tr::tr("Select a job to chart it, or several to compare.")};
    if (m_jobs.isEmpty() && m_selectedCount > 0)
        placeholder = {Tr::tr("Jobs of several clusters"),
                       Tr::tr("Select the jobs of one cluster to compare their curves.")};
    bool isBusy = false;
    for (const JobPtr &job : std::as_const(m_jobs)) {
        placeholder = placeholderFor(*job);
        isBusy |= placeholder.isBusy;
        if (!placeholder.title.isEmpty())
            remarks.append(m_jobs.size() > 1 ? Tr::tr("%1: %2.").arg(job->name, placeholder.title)
                                             : placeholder.message);
    }
    if (m_jobs.size() > 1)
        placeholder = {.title = isBusy ? Tr::tr("Loading") : Tr::tr("Nothing to chart"),
                       .message = firstLinesOf(remarks, 3),
                       .isBusy = isBusy};
    placeholder.offers = offers();
    m_placeholder->present(placeholder);

    const bool hasChart = !series().isEmpty();
    m_remark->setText(hasChart ? oneLine(remarks.join(u' ')) : QString());
    m_remark->setToolTip(hasChart ? plainToolTip(remarks.join(u'\n')) : QString());
    m_offers->setOffers(hasChart ? placeholder.offers : QList<Offer>());
    m_toolbar->setVisible(!m_listedTags.isEmpty());
    m_pages->setCurrentIndex(hasChart ? 0 : 1);
}

Placeholder::Content MetricsTab::placeholderFor(const Job &job) const
{
    if (!m_cluster->forwards())
        return {Tr::tr("No metrics"), Tr::tr("This cluster cannot forward ports, so TensorBoard is out of reach.")};
    const ScalarReading *reading = m_overlay.readingOf(job.id);
    if (needsBoard(job) && !job.hasBoard)
        return {Tr::tr("No TensorBoard"),
                Tr::tr("Metrics come from the TensorBoard event files in a job's logs directory, and this job has "
                       "none. Add a TensorBoard to say where they are.")};
    if (needsBoard(job))
        return placeholderForStoppedBoard(job);

    const Placeholder::Content loading{Tr::tr("Loading"), Tr::tr("Reading its scalars."), {}, {}, true};
    if (!reading)
        return loading;
    if (const std::optional<Error> &error = reading->error) {
        const bool mayPass = error->kind == Error::Unreachable;
        return {mayPass ? Tr::tr("No answer yet") : Tr::tr("Cannot read the metrics"),
                error->message,
                error->detail,
                {},
                mayPass};
    }
    if (reading->keys.isEmpty())
        return {Tr::tr("No scalars yet"), job.logDir.isEmpty()
                                              ? Tr::tr("There are none in its logs directory.")
                                              : Tr::tr("There are none in %1.").arg(oneLine(job.logDir))};
    const qsizetype runs = runsWithTag(reading->keys, m_overlay.tag()).size();
    const qsizetype charted = std::ranges::count(series(), job.id, &ChartSeries::jobId);
    if (charted == 0 && runs > 0 && !reading->series.isEmpty())
        return loading;
    if (charted == 0)
        return {Tr::tr("No points of this scalar"), Tr::tr("It has none yet. Choose another scalar.")};
    if (!reading->damage.isEmpty())
        return {Tr::tr("Some points are missing"), reading->damage};
    if (runs > m_overlay.runsPerJob())
        return {Tr::tr("%1 of %2 runs").arg(charted).arg(runs),
                Tr::tr("Only %1 of its %2 runs are charted.").arg(charted).arg(runs)};
    return {};
}

Placeholder::Content MetricsTab::placeholderForStoppedBoard(const Job &job) const
{
    const QString cannotStart = Tr::tr("TensorBoard cannot start");
    const auto launch = m_launches.find(job.id);
    const ForwardStatus status = launch == m_launches.end() ? ForwardStatus() : launch->second.status();
    if (status.error)
        return {cannotStart, oneLine(status.error->message, 300), oneLine(status.error->detail, 160)};
    if (!job.board.trouble.isEmpty())
        return {cannotStart, oneLine(job.board.trouble, 300)};
    if (launch == m_launches.end())
        return {Tr::tr("TensorBoard is not running"), Tr::tr("Metrics come from the job's TensorBoard.")};
    return {.title = Tr::tr("Starting TensorBoard"),
            .message = status.message.isEmpty() ? Tr::tr("Waiting for its pod.") : oneLine(status.message, 300),
            .isBusy = true};
}

bool MetricsTab::needsBoard(const Job &job) const
{
    const ScalarReading *reading = m_overlay.readingOf(job.id);
    const bool isRefused = reading && reading->error
                           && (reading->error->kind == Error::Forbidden || reading->error->kind == Error::Incompatible);
    return job.board.address.isEmpty() && (!canReadCurveFiles(*m_cluster, job) || (isRefused && job.hasBoard));
}

bool MetricsTab::canStartBoard(const Job &job) const
{
    const auto launch = m_launches.find(job.id);
    return job.hasBoard && needsBoard(job) && m_cluster->forwards()
           && (launch == m_launches.end() || launch->second.status().stage == ForwardStatus::Ended);
}

QList<Offer> MetricsTab::offers()
{
    const auto stopped = std::ranges::count_if(m_jobs, [this](const JobPtr &job) { return canStartBoard(*job); });
    if (stopped > 0)
        return {{stopped == 1 ? Tr::tr("Start its TensorBoard") : Tr::tr("Start their TensorBoards"),
                 [this] { startBoards(); }}};
    if (m_selectedCount != 1 || m_jobs.isEmpty() || !m_cluster->control() || !m_cluster->forwards())
        return {};
    const auto request = [this] { emit logDirRequested(); };
    if (!m_jobs.first()->hasBoard && m_jobs.first()->runDir.isEmpty())
        return {{Tr::tr("Add a TensorBoard…"), request}};
    const ScalarReading *reading = m_overlay.readingOf(m_jobs.first()->id);
    if (reading && !reading->error && reading->keys.isEmpty())
        return {{Tr::tr("Change the logs directory…"), request}};
    return {};
}

void MetricsTab::startBoards()
{
    for (const JobPtr &job : std::as_const(m_jobs)) {
        if (!canStartBoard(*job))
            continue;
        const Result<Forward *> forward = m_cluster->forwards()->toBoard(job->ref(), 0, nullptr);
        if (forward) {
            m_launches[job->id] = {std::unique_ptr<Forward>(*forward)};
            connect(*forward, &Forward::statusChanged, this, &MetricsTab::refresh);
        } else {
            m_launches[job->id] = {nullptr, forward.error()};
        }
    }
    refresh();
}

} // namespace gpuperch
