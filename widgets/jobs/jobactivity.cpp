#include "widgets/jobs/jobactivity.h"

#include "widgets/charts/scalarchart.h"
#include "widgets/look/controls.h"

#include <QPlainTextEdit>
#include <QProgressBar>
#include <QScrollBar>

namespace gpuperch {

namespace {

QString percentText(double percent)
{
    return Tr::tr("%1%").arg(qRound(percent));
}

} // namespace

GaugesCard::Gauge::Gauge(const QString &title) : figure(makeLabel({}, role::strong)), bar(new QProgressBar)
{
    bar->setTextVisible(false);
    bar->setAccessibleName(title);
    widget = fill(new QWidget, column({row({makeLabel(title, role::muted), nullptr, figure}), bar}, 5));
}

void GaugesCard::Gauge::present(std::optional<double> percent, const QString &text) const
{
    widget->setVisible(percent.has_value());
    figure->setText(text);
    bar->setValue(qRound(std::clamp(percent.value_or(0), 0.0, 100.0)));
}

GaugesCard::GaugesCard() : m_progress(Tr::tr("Progress")), m_use(Tr::tr("GPU use")), m_memory(Tr::tr("GPU memory"))
{
    setProperty("role", u"card"_s);
    fill(this, column({m_progress.widget, m_use.widget, m_memory.widget}, 10), 14, 12);
    hide();
}

void GaugesCard::present(const std::optional<StepProgress> &progress, const std::optional<JobGlance::GpuUse> &use)
{
    if (progress)
        m_progress.present(100 * static_cast<double>(progress->step) / static_cast<double>(progress->total),
                           progress->text());
    else
        m_progress.present({}, {});
    m_use.present(use ? std::optional(use->percent) : std::nullopt, percentText(use ? use->percent : 0));
    const std::optional<double> memory = use ? use->memoryPercent : std::nullopt;
    m_memory.present(memory, percentText(memory.value_or(0)));
    setVisible(progress || use);
}

CurveCard::CurveCard()
    : m_tag(makeLabel({}, role::muted)), m_latest(makeLabel({}, role::strong)), m_chart(new ScalarChart)
{
    setProperty("role", u"card"_s);
    m_tag->setMinimumWidth(1);
    m_chart->setAccessibleName(Tr::tr("The job's loss"));
    QVBoxLayout *content = column({row({m_tag, nullptr, m_latest})}, 2);
    content->addWidget(m_chart, 1);
    fill(this, content, 14, 8);
    hide();
}

void CurveCard::present(const LossCurve *curve)
{
    setVisible(curve);
    if (!curve)
        return;
    m_tag->setText(oneLine(curve->key.tag, 60));
    m_latest->setText(Tr::tr("%1 at step %2").arg(curve->text(), QLocale().toString(curve->latestStep)));
    m_latest->setToolTip(plainToolTip(curve->toolTip()));
    m_chart->setSeries({{.key = curve->key, .points = curve->points, .isStalled = curve->isStalled}});
}

LastLinesCard::LastLinesCard() : m_lines(makeCodeView())
{
    setProperty("role", u"card"_s);
    m_lines->setAccessibleName(Tr::tr("Last lines"));
    m_lines->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_lines->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_lines->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_lines->setMinimumHeight(3 * m_lines->fontMetrics().lineSpacing());
    QScrollBar *position = m_lines->verticalScrollBar();
    connect(position, &QScrollBar::rangeChanged, position, [position](int, int end) { position->setValue(end); });
    QVBoxLayout *content = column({makeLabel(Tr::tr("Last lines"), role::muted)}, 4);
    content->addWidget(m_lines, 1);
    fill(this, content, 14, 8);
    hide();
}

void LastLinesCard::present(const QString &lines)
{
    setVisible(!lines.isEmpty());
    if (lines == m_lines->toPlainText())
        return;
    m_lines->setPlainText(lines);
    m_lines->moveCursor(QTextCursor::End);
    m_lines->moveCursor(QTextCursor::StartOfLine);
}

} // namespace gpuperch
