#pragma once

#include "models/domain/cluster.h"

#include <QStackedWidget>
#include <QTimer>

namespace gpuperch {

class Placeholder;

/// A tab about one job that asks the cluster only while it is visible, and shows a placeholder until it has something.
class LazyTab : public QStackedWidget
{
public:
    void setJob(const std::shared_ptr<Cluster> &cluster, const JobPtr &job);

protected:
    /// If `asksAtEachChange` is true, ask() is called again whenever the job's state changes.
    LazyTab(QWidget *content, bool asksAtEachChange);

    virtual void ask(Cluster &cluster, const JobRef &job, QObject *owner) = 0;
    [[nodiscard]] const JobPtr &job() const { return m_job; }
    [[nodiscard]] const std::shared_ptr<Cluster> &cluster() const { return m_cluster; }
    void showContent() { setCurrentIndex(0); }
    void showFailure(const QString &title, const Error &error);

    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    const bool m_asksAtEachChange;
    Placeholder *m_placeholder;
    JobPtr m_job;
    QTimer m_delay;
    // The cluster is declared first so that it outlives the requests.
    std::shared_ptr<Cluster> m_cluster;
    std::unique_ptr<QObject> m_requests;
};

} // namespace gpuperch
