#include "widgets/jobs/lazytab.h"

#include "base/text.h"
#include "widgets/look/placeholder.h"

namespace gpuperch {

using namespace std::chrono_literals;

LazyTab::LazyTab(QWidget *content, bool asksAtEachChange)
    : m_asksAtEachChange(asksAtEachChange), m_placeholder(new Placeholder)
{
    addWidget(content);
    addWidget(m_placeholder);
    m_delay.setSingleShot(true);
    // Spares the cluster a request for every row that an arrow key passes over.
    m_delay.setInterval(120ms);
    m_delay.callOnTimeout([this] {
        m_requests = std::make_unique<QObject>();
        if (m_job && isVisible())
            ask(*m_cluster, m_job->ref(), m_requests.get());
    });
}

void LazyTab::setJob(const std::shared_ptr<Cluster> &cluster, const JobPtr &job)
{
    const JobPtr before = std::exchange(m_job, job);
    const bool isOther = !job || !before || before->ref() != job->ref();
    if (isOther) {
        m_requests.reset();
        m_cluster = cluster;
        m_placeholder->present({.title = Tr::tr("Asking the cluster"), .isBusy = job != nullptr});
        setCurrentWidget(m_placeholder);
    }
    if (job && (isOther || (m_asksAtEachChange && before->progress.state != job->progress.state)))
        m_delay.start();
}

void LazyTab::showFailure(const QString &title, const Error &error)
{
    m_placeholder->present({title, error.message, error.detail, {{Tr::tr("Try again"), [this] { m_delay.start(); }}}});
    setCurrentWidget(m_placeholder);
}

void LazyTab::showEvent(QShowEvent *event)
{
    QStackedWidget::showEvent(event);
    m_delay.start();
}

void LazyTab::hideEvent(QHideEvent *event)
{
    QStackedWidget::hideEvent(event);
    m_requests.reset();
}

} // namespace gpuperch
