#pragma once

#include "models/results/rundiff.h"

#include <QTabWidget>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QStackedWidget;

namespace gpuperch {

class ChartLegend;
class Placeholder;
class ResultsTable;
class ScalarChart;
class ScatterChart;

/// The tabs below the results: curves, a parameter against a result, and how two runs differ. They show the selected
/// runs or, with none, those in the table. `table` must outlive it.
class ResultsPane : public QTabWidget
{
    Q_OBJECT

public:
    explicit ResultsPane(const ResultsTable &table);
    ~ResultsPane() override;

    /// Call it when the table's runs or its selection have changed. `baseline` may be null.
    void refresh(const std::shared_ptr<Cluster> &cluster, const Run *baseline);

private:
    [[nodiscard]] QWidget *makeCurvesTab();
    [[nodiscard]] QWidget *makePlotTab();
    void showCurves();
    void showPlot();
    void showDifferences();

    const ResultsTable &m_table;
    QList<Run> m_runs;
    QList<Run> m_pair; ///< The two to compare, the earlier or the baseline first.
    QComboBox *m_curveMetric;
    QLabel *m_curveRemark;
    ScalarChart *m_chart;
    ChartLegend *m_legend;
    QComboBox *m_plotParam;
    QComboBox *m_plotMetric;
    QComboBox *m_plotFigure;
    ScatterChart *m_plot;
    QPlainTextEdit *m_diff;
    Placeholder *m_noDiff;
    QStackedWidget *m_diffPages;
    QStringList m_comparedIds;
    // The cluster is declared first so that it outlives the requests.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_loading;
    std::unique_ptr<QObject> m_comparing;
};

} // namespace gpuperch
