#include "widgets/alerts/alertspage.h"

#include "base/duration.h"
#include "models/workspace/desktopalerts.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/pagebar.h"
#include "widgets/look/placeholder.h"
#include "widgets/look/rowtable.h"
#include "widgets/look/wrappingrow.h"

#include <QCheckBox>
#include <QDateTime>
#include <QLineEdit>
#include <QLocale>
#include <QStackedWidget>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr int alertsOnPage = 500;
constexpr int alertClusterColumn = 3;
constexpr int alertAgeColumn = 4;
constexpr auto alertsRefreshDelay = 200ms;

QList<RowTable::Column> alertColumns()
{
    using Column = RowTable::Column;
    return {{Tr::tr("Job or node"), 160, 2},
            {Tr::tr("Alert"), 125, 0, Column::Pill},
            {Tr::tr("Namespace"), 110, 1, Column::Secondary, 1},
            {Tr::tr("Cluster"), 110, 1, Column::Secondary},
            {Tr::tr("When"), 110, 0, Column::Secondary},
            {Tr::tr("Details"), 160, 6, Column::Secondary}};
}

std::pair<QString, Tone> pillOf(const AlertLog::Entry &entry)
{
    const auto standing = [&entry](const QString &now, const QString &over, Tone tone) {
        return entry.stands ? std::pair(now, tone) : std::pair(over, Tone::Neutral);
    };
    switch (entry.alert.event) {
    case AlertEvent::JobStarted:
        return {Tr::tr("Started"), Tone::Neutral};
    case AlertEvent::JobSucceeded:
        return {Tr::tr("Succeeded"), Tone::Neutral};
    case AlertEvent::JobFailed:
        return {Tr::tr("Failed"), Tone::Bad};
    case AlertEvent::JobSuspended:
        return {Tr::tr("Suspended"), Tone::Waiting};
    case AlertEvent::JobWaiting:
        return standing(Tr::tr("Long wait"), Tr::tr("Waited"), Tone::Waiting);
    case AlertEvent::LossNaN:
        // Unlike the other troubles, this one has spoilt the run even when it is over.
        return entry.stands ? std::pair(Tr::tr("Loss is NaN"), Tone::Bad)
                            : std::pair(Tr::tr("Loss was NaN"), Tone::Waiting);
    case AlertEvent::GPUsIdle:
        return standing(Tr::tr("Idle GPUs"), Tr::tr("Was idle"), Tone::Waiting);
    case AlertEvent::NodeUnhealthy:
        return standing(Tr::tr("Unhealthy"), Tr::tr("Recovered"), Tone::Bad);
    }
    Q_UNREACHABLE();
}

} // namespace

AlertsPage::AlertsPage(Workspace &workspace)
    : m_workspace(workspace),
      m_table(new RowTable(alertColumns())),
      m_list(new QStackedWidget),
      m_trouble(new Notice),
      m_details(new Notice)
{
    m_table->setAccessibleName(Tr::tr("Alerts"));
    m_table->setSelectionMode(QTableView::SingleSelection);
    auto *empty = new Placeholder;
    empty->present({Tr::tr("No alerts yet"),
                    Tr::tr("You will hear when a job of yours starts or ends, waits for an hour, leaves a GPU idle, or "
                           "has a loss that is not a number.")});
    m_list->addWidget(empty);
    m_list->addWidget(m_table);
    QLineEdit *filter = makeFilterBox(Tr::tr("Filter alerts"));
    QVBoxLayout *content = column({fill(new QWidget, column({new PageBar({filter}), m_trouble}, 10), 16, 12), m_list,
                                   makeRule(), fill(new QWidget, column({m_details, makeChoices()}, 12), 16, 12)},
                                  0);
    content->setStretchFactor(m_list, 1);
    fill(this, content);

    connect(filter, &QLineEdit::textChanged, m_table, &RowTable::setFilter);
    connect(m_table, &RowTable::selectedRowsChanged, this, &AlertsPage::showSelected);
    connect(m_table, &RowTable::activated, this, [this] {
        if (const Alert alert = selected(); !alert.jobId.isEmpty())
            emit jobRequested(alert.job());
    });
    const AlertLog &log = workspace.alerts().log();
    connect(&log, &AlertLog::raised, this, &AlertsPage::refreshSoon);
    connect(&log, &AlertLog::settled, this, &AlertsPage::refreshSoon);
    connect(&log, &AlertLog::failed, this, &AlertsPage::refreshSoon);
    connect(&workspace, &Workspace::changed, this, &AlertsPage::refreshSoon);
    m_nextRefresh.setSingleShot(true);
    connect(&m_nextRefresh, &QTimer::timeout, this, &AlertsPage::refresh);
}

QWidget *AlertsPage::makeChoices()
{
    const auto choice = [this](const QString &text, bool (Preferences::*read)() const,
                               void (Preferences::*write)(bool)) {
        auto *box = new QCheckBox(text);
        box->setChecked((m_workspace.preferences().*read)());
        connect(box, &QCheckBox::toggled, this, [this, write](bool isOn) {
            (m_workspace.preferences().*write)(isOn);
            m_workspace.alerts().follow();
        });
        return box;
    };
    QLayout *choices = wrappingRow(
        {choice(Tr::tr("Notify me on the desktop"), &Preferences::notifies, &Preferences::setNotifies),
         choice(Tr::tr("Include other people's jobs"), &Preferences::alertsOfOthers, &Preferences::setAlertsOfOthers),
         choice(Tr::tr("Include unhealthy nodes"), &Preferences::alertsOfNodes, &Preferences::setAlertsOfNodes)},
        16);
    QLabel *hint =
        makeParagraph(Tr::tr("The window watches only while it is open. To get alerts in Slack or Mattermost "
                             "at any time, leave this running: gpuperch monitor --webhook URL"),
                      role::muted);
    return fill(new QWidget, column({choices, hint}, 6));
}

void AlertsPage::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    refresh();
}

void AlertsPage::refreshSoon()
{
    if (isVisible() && m_nextRefresh.intervalAsDuration() != alertsRefreshDelay)
        m_nextRefresh.start(alertsRefreshDelay);
}

void AlertsPage::refresh()
{
    // The ages move on, and another window may have raised an alert.
    m_nextRefresh.setInterval(20s);
    if (!isVisible())
        return;
    m_nextRefresh.start();
    AlertLog &log = m_workspace.alerts().log();
    const QStringList contexts = m_workspace.shownContexts();
    m_entries = log.recent(alertsOnPage);
    m_entries.removeIf([&contexts](const AlertLog::Entry &entry) { return !contexts.contains(entry.alert.context); });
    QList<RowTable::Row> rows;
    for (const AlertLog::Entry &entry : std::as_const(m_entries)) {
        const Alert &alert = entry.alert;
        const auto [pill, tone] = pillOf(entry);
        rows.append({QString::number(entry.id),
                     {oneLine(alert.name), pill, alert.nameSpace, oneLine(alert.context),
                      Tr::tr("%1 ago").arg(ageText(alert.at)), alert.message},
                     tone,
                     {{alertAgeColumn, -alert.at}}});
    }
    m_table->setRows(rows);
    m_table->setColumnShown(alertClusterColumn, contexts.size() > 1);
    m_list->setCurrentIndex(rows.isEmpty() ? 0 : 1);
    m_trouble->present(log.status() ? Notice::Content() : Notice::Content{Tone::Bad, log.status().error().message});
}

Alert AlertsPage::selected() const
{
    return m_entries.value(m_table->selectedPositions().value(0, -1)).alert;
}

void AlertsPage::showSelected()
{
    const Alert alert = selected();
    if (alert.key.isEmpty()) {
        m_details->present({});
        return;
    }
    const QString time = QLocale().toString(QDateTime::fromSecsSinceEpoch(alert.at), QLocale::ShortFormat);
    Notice::Content content{.message = alert.message.isEmpty() ? time : time + u" · "_s + alert.message,
                            .title = headlineOf(alert.event, oneLine(alert.name, 120))};
    if (!alert.jobId.isEmpty())
        content.offers.append({Tr::tr("Show Job"), [this, job = alert.job()] { emit jobRequested(job); }});
    m_details->present(content);
}

} // namespace gpuperch
