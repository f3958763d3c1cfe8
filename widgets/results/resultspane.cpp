#include "widgets/results/resultspane.h"

#include "base/text.h"
#include "models/results/comparison.h"
#include "models/results/resultsfeed.h"
#include "widgets/charts/chartlegend.h"
#include "widgets/charts/scalarchart.h"
#include "widgets/charts/scatterchart.h"
#include "widgets/look/controls.h"
#include "widgets/look/placeholder.h"
#include "widgets/results/resultstable.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QStackedWidget>
#include <QSyntaxHighlighter>
#include <QTabBar>

namespace gpuperch {

namespace {

constexpr qsizetype maxOverlaidRuns = 16;

class DiffHighlighter : public QSyntaxHighlighter
{
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString &line) override
    {
        const Theme &theme = Theme::current();
        QTextCharFormat format;
        if (line.startsWith("+++ "_L1) || line.startsWith("--- "_L1) || (!line.isEmpty() && line.front().isLetter()))
            format.setFontWeight(QFont::Bold);
        else if (line.startsWith(u'+') || line.startsWith(u'-'))
            format.setForeground(theme.tint(line.startsWith(u'+') ? Tone::Good : Tone::Bad).text);
        else if (line.startsWith("@@"_L1))
            format.setForeground(theme.muted);
        setFormat(0, static_cast<int>(line.size()), format);
    }
};

QComboBox *makeNameChoice(const QString &title)
{
    QComboBox *box = makeComboBox();
    box->setAccessibleName(title);
    box->setFixedWidth(200);
    return box;
}

/// The user's choice stays for as long as it is among the names. Without one, the first is chosen.
void offerNames(QComboBox *box, const QStringList &names)
{
    if (box->view()->isVisible())
        return;
    box->clear();
    for (const QString &name : names)
        box->addItem(oneLine(name, 200), name);
    box->setCurrentIndex(std::max(box->findData(box->property("chosen")), 0));
    box->setEnabled(!names.isEmpty());
}

void onChoice(QComboBox *box, const std::function<void()> &update)
{
    QObject::connect(box, &QComboBox::activated, box, [box, update] {
        box->setProperty("chosen", box->currentData());
        update();
    });
}

QWidget *tabWith(QLayout *toolbar, QLayout *content)
{
    QVBoxLayout *page = column({toolbar}, 6);
    page->addWidget(fill(makeCard(), content, 10, 6), 1);
    return fill(new QWidget, page, 16, 8);
}

} // namespace

ResultsPane::ResultsPane(const ResultsTable &table)
    : m_table(table),
      m_curveMetric(makeNameChoice(Tr::tr("Scalar"))),
      m_curveRemark(makeParagraph({}, role::muted)),
      m_chart(new ScalarChart),
      m_legend(new ChartLegend),
      m_plotParam(makeNameChoice(Tr::tr("Parameter"))),
      m_plotMetric(makeNameChoice(Tr::tr("Result"))),
      m_plotFigure(makeComboBox()),
      m_plot(new ScatterChart),
      m_diff(makeCodeView()),
      m_noDiff(new Placeholder),
      m_diffPages(new QStackedWidget)
{
    tabBar()->setFocusPolicy(Qt::TabFocus);
    tabBar()->setAccessibleName(Tr::tr("Comparisons"));
    m_diff->setAccessibleName(Tr::tr("Differences"));
    new DiffHighlighter(m_diff->document());
    m_diffPages->addWidget(m_noDiff);
    m_diffPages->addWidget(fill(new QWidget, row({fill(makeCard(), row({m_diff}), 10, 6)}), 16, 8));
    addTab(makeCurvesTab(), Tr::tr("Curves"));
    addTab(makePlotTab(), Tr::tr("Parameters"));
    addTab(m_diffPages, Tr::tr("Differences"));
    connect(this, &QTabWidget::currentChanged, this, &ResultsPane::showDifferences);
}

ResultsPane::~ResultsPane()
{
    disconnect(this, &QTabWidget::currentChanged, this, nullptr);
}

QWidget *ResultsPane::makeCurvesTab()
{
    auto *logarithmic = new QCheckBox(Tr::tr("Log scale"));
    auto *smooth = new QCheckBox(Tr::tr("Smooth"));
    connect(logarithmic, &QCheckBox::toggled, m_chart, &ScalarChart::setLogarithmic);
    connect(smooth, &QCheckBox::toggled, m_chart, &ScalarChart::setSmoothed);
    connect(m_chart, &ScalarChart::stepPicked, m_legend, &ChartLegend::setStep);
    onChoice(m_curveMetric, [this] { showCurves(); });
    QHBoxLayout *toolbar = row({m_curveMetric, logarithmic, smooth, m_curveRemark}, 14);
    toolbar->setStretchFactor(m_curveRemark, 1);
    QWidget *legend = makeScrollable(m_legend);
    legend->setFixedWidth(250);
    return tabWith(toolbar, row({m_chart, legend}, 4));
}

QWidget *ResultsPane::makePlotTab()
{
    m_plotFigure->setAccessibleName(Tr::tr("Figure"));
    m_plotFigure->addItems({Tr::tr("Last"), Tr::tr("Best")});
    m_plotFigure->setFixedWidth(90);
    for (QComboBox *box : {m_plotParam, m_plotMetric, m_plotFigure})
        onChoice(box, [this] { showPlot(); });
    return tabWith(row({m_plotFigure, m_plotMetric, makeLabel(Tr::tr("against"), role::muted), m_plotParam, nullptr}),
                   row({m_plot}));
}

void ResultsPane::refresh(const std::shared_ptr<Cluster> &cluster, const Run *baseline)
{
    if (cluster != m_cluster) {
        m_comparing.reset();
        m_comparedIds.clear();
        m_cluster = cluster;
    }
    QList<Run> selected = m_table.selectedRuns();
    std::ranges::stable_sort(selected, {}, &Run::createdAt);
    if (baseline && !selected.isEmpty()) {
        selected.removeIf([baseline](const Run &run) { return run.id() == baseline->id(); });
        m_pair = selected.size() == 2 ? selected : QList{*baseline} + selected;
        selected.prepend(*baseline);
    } else {
        m_pair = selected;
    }
    m_runs = selected.isEmpty() ? m_table.shownRuns() : selected;
    const QStringList metrics = mainMetrics(metricNamesOf(m_runs), maxScalarKeys);
    offerNames(m_curveMetric, metrics);
    offerNames(m_plotMetric, metrics);
    offerNames(m_plotParam, differingParams(m_runs.size() > 1 ? m_runs : m_table.shownRuns()));
    showCurves();
    showPlot();
    showDifferences();
}

void ResultsPane::showCurves()
{
    const QString metric = m_curveMetric->currentData().toString();
    QList<Run> runs = m_runs;
    runs.removeIf([&metric](const Run &run) { return !run.metric(metric); });
    m_curveRemark->setText(
        runs.isEmpty() ? Tr::tr("No metrics yet. They come from the TensorBoard event files that a run writes.")
        : runs.size() > maxOverlaidRuns
            ? Tr::tr("The first %1 of %2 runs. Select the rows to show.").arg(maxOverlaidRuns).arg(runs.size())
            : QString());
    m_loading = std::make_unique<QObject>();
    loadCurves(runs.mid(0, maxOverlaidRuns), metric, m_loading.get(), [this](const Result<QList<ChartSeries>> &loaded) {
        QList<ChartSeries> all = loaded.value_or(QList<ChartSeries>());
        for (ChartSeries &series : all)
            series.pen = m_table.penOf(series.jobId);
        m_chart->setSeries(all);
        m_legend->setSeries(all);
        if (!loaded)
            m_curveRemark->setText(loaded.error().message);
    });
}

void ResultsPane::showPlot()
{
    const QString param = m_plotParam->currentData().toString();
    const QString metric = m_plotMetric->currentData().toString();
    QList<ScatterChart::Dot> dots;
    for (const Run &run : m_runs.size() > 1 ? m_runs : m_table.shownRuns()) {
        if (const ScalarSummary *summary = run.metric(metric); summary && run.params.contains(param))
            dots.append({run.name(), run.params.value(param),
                         m_plotFigure->currentIndex() == 0 ? summary->last : bestOf(*summary),
                         m_table.penOf(run.id())});
    }
    m_plot->setDots(dots, param.isEmpty() ? Tr::tr("These runs differ in no variable and no option.") : param, metric);
}

void ResultsPane::showDifferences()
{
    QStringList ids;
    for (const Run &run : m_pair.size() == 2 && currentWidget() == m_diffPages ? m_pair : QList<Run>())
        ids.append(run.id() + (run.hasFolder ? "+"_L1 : ""_L1));
    if (std::exchange(m_comparedIds, ids) == ids && !ids.isEmpty())
        return;
    m_comparing = std::make_unique<QObject>();
    m_diffPages->setCurrentWidget(m_noDiff);
    if (ids.isEmpty()) {
        m_noDiff->present({Tr::tr("Select two runs"), Tr::tr("Or set a baseline, and select one. This shows how their "
                                                             "code, command, variables and resources differ.")});
        return;
    }
    m_noDiff->present({.title = Tr::tr("Comparing"), .isBusy = true});
    const QString heading = Tr::tr("From %1 to %2").arg(m_pair.first().name(), m_pair.last().name());
    compareRuns(*m_cluster, m_pair.first(), m_pair.last(), m_comparing.get(),
                [this, heading](const Result<RunDiff> &diff) {
                    if (!diff || diff->isEmpty()) {
                        m_noDiff->present({diff ? Tr::tr("No differences") : Tr::tr("Cannot compare"),
                                           diff ? Tr::tr("They have the same code, command, variables and resources.")
                                                : diff.error().message});
                        return;
                    }
                    m_diff->setPlainText(heading + "\n\n"_L1 + diff->text() + diff->trouble);
                    m_diffPages->setCurrentIndex(1);
                });
}

} // namespace gpuperch
