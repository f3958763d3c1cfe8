#pragma once

#include "models/feeds/jobglance.h"
#include "models/rules/metrics/losscurve.h"

#include <QFrame>

class QLabel;
class QPlainTextEdit;
class QProgressBar;

namespace gpuperch {

class ScalarChart;

// The cards of a job's Overview that change while it runs. Each is hidden while it has nothing to show.

/// Shows how far a job has come, and how hard its GPUs work.
class GaugesCard : public QFrame
{
public:
    GaugesCard();
    void present(const std::optional<StepProgress> &progress, const std::optional<JobGlance::GpuUse> &use);

private:
    struct Gauge
    {
        QWidget *widget = nullptr;
        QLabel *figure = nullptr;
        QProgressBar *bar = nullptr;

        explicit Gauge(const QString &title);
        void present(std::optional<double> percent, const QString &text) const;
    };

    Gauge m_progress;
    Gauge m_use;
    Gauge m_memory;
};

class CurveCard : public QFrame
{
public:
    CurveCard();
    /// `curve` may be null.
    void present(const LossCurve *curve);

private:
    QLabel *m_tag;
    QLabel *m_latest;
    ScalarChart *m_chart;
};

class LastLinesCard : public QFrame
{
public:
    LastLinesCard();
    void present(const QString &lines);

private:
    QPlainTextEdit *m_lines;
};

} // namespace gpuperch
