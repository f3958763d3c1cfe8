#pragma once

#include "models/feeds/scalaroverlay.h"
#include "models/rules/classes/standing.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QStackedWidget;

namespace gpuperch {

class ChartLegend;
class Placeholder;
class ScalarChart;

/// Overlays one scalar of one job of each student, with each line under its student's name.
class ClassCurves : public QWidget
{
public:
    ClassCurves();

    /// Charts the students' running jobs. If they `areChosen`, it falls back to their ended ones, for each of which a
    /// helper pod may have to start. With no students it reads nothing.
    void follow(const std::shared_ptr<Cluster> &cluster, const QList<Standing> &students, bool areChosen);

private:
    void refresh();

    ScalarOverlay m_overlay;
    QList<JobPtr> m_jobs;
    QHash<QString, QString> m_studentsByJob;
    qsizetype m_leftOut = 0;
    bool m_areChosen = false;
    QComboBox *m_tags;
    QLabel *m_remark;
    ScalarChart *m_chart;
    ChartLegend *m_legend;
    Placeholder *m_placeholder;
    QStackedWidget *m_pages;
};

} // namespace gpuperch
