#include "widgets/jobs/jobdelegate.h"

#include "base/text.h"
#include "models/feeds/jobreadings.h"
#include "models/tables/jobtablemodel.h"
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

JobDelegate::JobDelegate(const JobTableModel &model, const JobReadings &readings, QObject *parent)
    : CellDelegate(parent), m_model(model), m_readings(readings)
{
}

void JobDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    CellDelegate::paint(painter, option, index);
    if (const LossCurve *curve =
            index.column() == JobTableModel::Loss ? m_readings.curveOf(*m_model.jobAt(index.row())) : nullptr) {
        painter->save();
        painter->setFont(option.font);
        painter->setOpacity(m_staleContexts.contains(m_model.jobAt(index.row())->context) ? 0.4 : 1);
        paintSparkline(painter, contentOf(option.rect), *curve);
        painter->restore();
    }
    if (const auto progress =
            index.column() == JobTableModel::Message ? progressOf(*m_model.jobAt(index.row())) : std::nullopt) {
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
        index.column() == JobTableModel::Loss ? m_readings.curveOf(*m_model.jobAt(index.row())) : nullptr;
    if (!curve)
        return CellDelegate::helpEvent(event, view, option, index);
    QToolTip::showText(event->globalPos(), plainToolTip(curve->toolTip()), view);
    return true;
}

CellDelegate::Look JobDelegate::lookOf(const QModelIndex &index) const
{
    const Job &job = *m_model.jobAt(index.row());
    Look look = liveLookOf(job, index.column());
    if (m_staleContexts.contains(job.context)) {
        look.isSecondary = true;
        look.pill = look.pill ? std::optional(Tone::Neutral) : std::nullopt;
        look.footnote = index.column() == JobTableModel::Context ? Tr::tr("out of date") : look.footnote;
    }
    return look;
}

CellDelegate::Look JobDelegate::liveLookOf(const Job &job, int column) const
{
    switch (column) {
    case JobTableModel::Context: // A long name tells its provider at the start, and its cluster at the end.
        return {.elision = Qt::ElideMiddle};
    case JobTableModel::Name:
        if (!job.sweep.isEmpty())
            return {.elision = Qt::ElideLeft, .footnote = Tr::tr("Sweep %1").arg(job.sweep)};
        return {.footnote = job.kind == u"Job" ? QString() : job.kind};
    case JobTableModel::State:
        return {.pill = toneOf(job.progress)};
    case JobTableModel::Message:
        if (const std::optional<StepProgress> progress = progressOf(job))
            return {.footnote = progress->text()};
        return {.isSecondary = true, .footnote = replicaLine(job)};
    case JobTableModel::Image: // Images share their registry and differ at the end.
        return {.isSecondary = true, .elision = Qt::ElideLeft};
    case JobTableModel::Gpus:
        return {.isSecondary = hasEnded(job.progress.state),
                .footnote = job.gpus == 0 && job.gpuParts.size() == 1 ? job.gpusText().section(u' ', -1) : QString()};
    default:
        return {};
    }
}

} // namespace gpuperch
