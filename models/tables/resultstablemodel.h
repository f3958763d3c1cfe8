#pragma once

#include "models/results/run.h"

#include <QAbstractTableModel>

namespace gpuperch {

/// A row for each run: the parameters that differ, the last and best values of the chosen scalars, and what it took.
/// Rows keep their places when the runs are set again, so that a selection stays. It lives on the main thread.
class ResultsTableModel : public QAbstractTableModel
{
public:
    enum Role {
        SortRole = Qt::UserRole, ///< A number or a text, and invalid for what is to come last in either order.
        RemarkRole,              ///< A second line, such as the difference from the baseline.
    };

    struct Column
    {
        enum Kind { Name, State, Param, Last, Best, Duration, GpuHours, Size, Code };

        Kind kind = Name;
        QString key; ///< The name of the parameter or the metric.

        bool operator==(const Column &) const = default;
    };

    using QAbstractTableModel::QAbstractTableModel;

    void setRuns(const QList<Run> &runs);
    /// Sets the scalars that have columns. With nullopt, the main ones have.
    void setMetrics(const std::optional<QStringList> &names);
    /// An empty ID sets none.
    void setBaseline(const QString &runId);

    [[nodiscard]] const QList<Run> &runs() const { return m_runs; }
    [[nodiscard]] const QList<Column> &columns() const { return m_columns; }
    [[nodiscard]] QStringList shownMetrics() const;
    /// Returns null if there is none.
    [[nodiscard]] const Run *baseline() const;

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void updateColumns();
    [[nodiscard]] QString remarkOn(const Run &run, const Column &column) const;

    QList<Run> m_runs;
    QList<Column> m_columns;
    std::optional<QStringList> m_metrics;
    QString m_baselineId;
};

} // namespace gpuperch
