#include "widgets/jobs/jobdelegate.h"

#include "base/text.h"
#include "models/feeds/jobreadings.h"
#include "models/tables/jobtablemodel.h"
#include "models/workspace/desktopalerts.h"
#include "models/workspace/workspace.h"
#include "widgets/charts/sparkline.h"
#include "widgets/look/controls.h"
#include "widgets/look/theme.h"

#include <QAbstractItemView>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace gpuperch {

namespace {

constexpr qsizetype maxReplicasInRow = 4;
constexpr int foldIndent = 16;

void paintFoldArrow(QPainter *painter, const QPointF &centre, bool isOpen)
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(Theme::current().muted, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter->translate(centre);
    painter->rotate(isOpen ? 90 : 0);
    painter->drawPolyline(QPolygonF({{-2, -4}, {2, 0}, {-2, 4}}));
    painter->restore();
}

// Each by name while they are few, and else counted by state.
QString replicaLine(const Job &job)
{
    QList<const Replica *> current;
    for (const Replica &replica : job.replicas) {
        if (!replica.isSuperseded)
            current.append(&replica);
    }
    if (current.size() < 2)
        return {};
    QStringList parts;
    const bool haveTitles = current.size() <= maxReplicasInRow && current.first()->title != current.first()->name;
    QMap<JobState, QStringList> titlesByState;
    for (const Replica *replica : std::as_const(current))
        titlesByState[replica->progress.state].append(replica->title);
    for (const auto [state, titles] : titlesByState.asKeyValueRange()) {
        const QString who = haveTitles ? titles.join(u", ") : Tr::tr("%1 of %2").arg(titles.size()).arg(current.size());
        parts.append(who + u' ' + nameOf(state).toLower());
    }
    return parts.join(u" · ");
}

} // namespace

JobDelegate::JobDelegate(const JobTableModel &model, const JobReadings &readings, Workspace &workspace, QObject *parent)
    : CellDelegate(parent), m_model(model), m_readings(readings), m_workspace(workspace)
{
}

QRect JobDelegate::arrowAreaOf(const QRect &cell)
{
    return {cell.topLeft(), QSize(contentOf(cell).left() - cell.left() + foldIndent, cell.height())};
}

QSize JobDelegate::sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    const QSize size = CellDelegate::sizeHint(option, index);
    const LossCurve *curve =
        index.column() == JobTableModel::Loss ? m_readings.curveOf(*m_model.shownAt(index.row())) : nullptr;
    return size + QSize(curve ? sparklineWidthOf(option.fontMetrics, *curve) : 0, 0);
}

void JobDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    CellDelegate::paint(painter, option, index);
    using Fold = JobTableModel::Fold;
    if (const Fold fold = index.column() == JobTableModel::Name ? m_model.foldOf(index.row()) : Fold::None;
        fold != Fold::None)
        paintFoldArrow(painter, QPointF(contentOf(option.rect).left() + 4, QRectF(option.rect).center().y()),
                       fold == Fold::Open);
    if (const LossCurve *curve =
            index.column() == JobTableModel::Loss ? m_readings.curveOf(*m_model.shownAt(index.row())) : nullptr) {
        painter->save();
        painter->setFont(option.font);
        painter->setOpacity(m_staleContexts.contains(m_model.shownAt(index.row())->context) ? 0.4 : 1);
        paintSparkline(painter, contentOf(option.rect), *curve);
        painter->restore();
    }
    if (const auto progress =
            index.column() == JobTableModel::Message ? progressOf(*m_model.shownAt(index.row())) : std::nullopt) {
        const QRect area = contentOf(option.rect);
        QRectF bar(area.left(), area.bottom() - 4, std::min(area.width() - 8, 180), 3);
        painter->fillRect(bar, Theme::current().line);
        bar.setWidth(bar.width() * static_cast<double>(progress->step) / static_cast<double>(progress->total));
        painter->fillRect(bar, Theme::current().accent);
    }
}

std::optional<StepProgress> JobDelegate::progressOf(const Job &job) const
{
    if (job.progress.state != JobState::Running || !job.progress.message.isEmpty()
        || m_staleContexts.contains(job.context))
        return std::nullopt;
    return m_readings.progressOf(job);
}

bool JobDelegate::helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                            const QModelIndex &index)
{
    const LossCurve *curve =
        index.column() == JobTableModel::Loss ? m_readings.curveOf(*m_model.shownAt(index.row())) : nullptr;
    if (!curve)
        return CellDelegate::helpEvent(event, view, option, index);
    QToolTip::showText(event->globalPos(), plainToolTip(curve->toolTip()), view);
    return true;
}

CellDelegate::Look JobDelegate::lookOf(const QModelIndex &index) const
{
    const Job &job = *m_model.shownAt(index.row());
    Look look = liveLookOf(index);
    if (m_staleContexts.contains(job.context)) {
        look.isSecondary = true;
        look.pill = look.pill ? std::optional(Tone::Neutral) : std::nullopt;
        look.footnote = index.column() == JobTableModel::Context ? Tr::tr("out of date") : look.footnote;
    }
    return look;
}

CellDelegate::Look JobDelegate::liveLookOf(const QModelIndex &index) const
{
    const Job &job = *m_model.shownAt(index.row());
    switch (index.column()) {
    case JobTableModel::Context: // A long name tells its provider at the start, and its cluster at the end.
        return {.elision = Qt::ElideMiddle};
    case JobTableModel::Name:
        if (m_model.parentOf(index.row()) >= 0)
            return {.elision = Qt::ElideLeft, .indent = foldIndent, .isSubordinate = true};
        // The names of one family differ at the end.
        return {.elision = Qt::ElideMiddle,
                .footnote = !job.sweep.isEmpty() ? Tr::tr("Sweep %1").arg(job.sweep)
                            : job.kind == u"Job" ? QString()
                                                 : job.kind,
                .indent = m_model.foldOf(index.row()) == JobTableModel::Fold::None ? 0 : foldIndent};
    case JobTableModel::State:
        return {.pill = toneOf(job.progress)};
    case JobTableModel::Message:
        if (const std::optional<StepProgress> progress = progressOf(job))
            return {.footnote = progress->text()};
        return {.isSecondary = true,
                .footnote = replicaLine(job),
                .text = m_workspace.alerts().remarkOn(job.id, job.progress.state)};
    case JobTableModel::Image: // Images share their registry and differ at the end.
        return {.isSecondary = true, .elision = Qt::ElideLeft};
    case JobTableModel::Gpus:
        return gpusLookOf(index);
    default:
        return {};
    }
}

CellDelegate::Look JobDelegate::gpusLookOf(const QModelIndex &index) const
{
    const Job &job = *m_model.shownAt(index.row());
    Look look{.isSecondary = hasEnded(job.progress.state)};
    if (job.gpus == 0 && job.gpuParts.size() == 1)
        look.footnote = job.gpusText().section(u' ', -1);
    // The size of the memory is for the Overview.
    static const QRegularExpression memory(uR"( \d+ GB\b)"_s);
    if (const ShownCluster *home = m_workspace.shownNamed(job.context))
        look.text = home->gpusWithModelOf(job).remove(memory);
    return look;
}

} // namespace gpuperch
