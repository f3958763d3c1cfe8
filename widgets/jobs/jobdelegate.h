#pragma once

#include "models/domain/job.h"
#include "widgets/look/celldelegate.h"

namespace gpuperch {

class JobReadings;
class JobTableModel;
class Workspace;

/// Paints the job list. It reads the typed rows, which is quicker than through the model's roles. The
/// arguments of its constructor must outlive it.
class JobDelegate : public CellDelegate
{
public:
    JobDelegate(const JobTableModel &model, const JobReadings &readings, Workspace &workspace, QObject *parent);

    /// Returns the part of a name's cell that opens and closes its row.
    [[nodiscard]] static QRect arrowAreaOf(const QRect &cell);

    /// Greys out the rows of these clusters. Returns whether that is a change.
    bool setStaleContexts(const QStringList &contexts) { return std::exchange(m_staleContexts, contexts) != contexts; }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                   const QModelIndex &index) override;

private:
    [[nodiscard]] Look lookOf(const QModelIndex &index) const override;

    [[nodiscard]] Look liveLookOf(const QModelIndex &index) const;
    [[nodiscard]] Look gpusLookOf(const QModelIndex &index) const;
    [[nodiscard]] std::optional<StepProgress> progressOf(const Job &job) const;

    const JobTableModel &m_model;
    const JobReadings &m_readings;
    Workspace &m_workspace;
    QStringList m_staleContexts;
};

} // namespace gpuperch
