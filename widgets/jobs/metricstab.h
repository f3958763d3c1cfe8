#pragma once

#include "models/feeds/scalaroverlay.h"
#include "widgets/look/placeholder.h"

#include <QWidget>

class QComboBox;
class QStackedWidget;

namespace gpuperch {

class ChartLegend;
class ScalarChart;

/// Charts one scalar of the selected jobs. It asks their TensorBoards only while it is visible.
class MetricsTab : public QWidget
{
    Q_OBJECT

public:
    MetricsTab();
    ~MetricsTab() override;

    /// Keeps `cluster` alive until it is called with another cluster, or with null.
    void setJobs(const std::shared_ptr<Cluster> &cluster, const QList<JobPtr> &jobs);
    /// Returns the series that the chart shows, before any smoothing.
    [[nodiscard]] const QList<ChartSeries> &series() const;

signals:
    /// Asks to set the logs directory of the only selected job.
    void logDirRequested();

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    /// A TensorBoard that the user asked for, until it runs.
    struct Launch
    {
        std::unique_ptr<Forward> forward;
        std::optional<Error> error; ///< Why there is no forward.

        [[nodiscard]] ForwardStatus status() const;
    };

    [[nodiscard]] QWidget *makeToolbar();
    void follow(bool isPolling);
    void refresh();
    void showTags();
    void startBoards();
    /// Returns whether only a TensorBoard that is not running could give the curves.
    [[nodiscard]] bool needsBoard(const Job &job) const;
    [[nodiscard]] bool canStartBoard(const Job &job) const;
    [[nodiscard]] QList<Offer> offers();
    /// Returns why a job's lines are missing or incomplete. The title is empty if they are complete.
    [[nodiscard]] Placeholder::Content placeholderFor(const Job &job) const;
    [[nodiscard]] Placeholder::Content placeholderForStoppedBoard(const Job &job) const;

    // The cluster is declared first so that it outlives the forwards in m_launches.
    std::shared_ptr<Cluster> m_cluster;
    QList<JobPtr> m_jobs;
    qsizetype m_selectedCount = 0;
    bool m_isShown = false;
    ScalarOverlay m_overlay;
    std::map<QString, Launch> m_launches;
    QStringList m_listedTags;
    QComboBox *m_tags;
    QLabel *m_remark;
    OfferBar *m_offers;
    ScalarChart *m_chart;
    ChartLegend *m_legend;
    Placeholder *m_placeholder;
    QWidget *m_toolbar;
    QStackedWidget *m_pages;
};

} // namespace gpuperch
