#pragma once

#include "models/rules/utilisation/gpucells.h"

#include <QWidget>

namespace gpuperch {

/// Shows a card for each node and a cell for each GPU, grouped by model. It is tall enough for all nodes, so it belongs
/// in a scroll area. It computes and paints only the cards that are exposed.
class FleetMap : public QWidget
{
    Q_OBJECT

public:
    FleetMap();

    /// `faults` are as NodeHealthFeed gives them.
    void setNodes(const QList<NodeAccount> &nodes, const QMap<QString, QString> &faults = {});
    void setReadings(const ReadingIndex &readings, std::chrono::seconds idleAfter);
    /// Fades the map, for a cluster that has stopped answering.
    void setStale(bool isStale);

    [[nodiscard]] std::optional<GpuCell> cellAt(const QPoint &point) const;
    /// Returns the rectangle of the job's first cell, or a null rectangle if it has none.
    [[nodiscard]] QRect placeOf(const QString &jobId) const;

signals:
    void jobRequested(const gpuperch::JobRef &job);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Heading
    {
        QRect place;
        QString title;
        QString note;
    };

    void layOut();
    /// Returns the jobs in the order of their first cells.
    [[nodiscard]] QList<JobPtr> jobsShown() const;
    void paintCard(QPainter *painter, qsizetype position) const;
    [[nodiscard]] QString remarksOn(const NodeAccount &node) const;
    void setHoveredJob(const QString &jobId);
    [[nodiscard]] std::optional<qsizetype> cardAt(const QPoint &point) const;
    [[nodiscard]] QString tipAt(const QPoint &point) const;

    QList<NodeAccount> m_nodes;
    QMap<QString, QString> m_faults;
    ReadingIndex m_readings;
    std::chrono::seconds m_idleAfter = defaultIdleAfter;
    QList<QRect> m_cards; ///< One for each node, from top to bottom.
    QList<Heading> m_headings;
    QString m_hoveredJob;
    bool m_isStale = false;
};

} // namespace gpuperch
