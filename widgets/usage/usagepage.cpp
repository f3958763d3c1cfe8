#include "widgets/usage/usagepage.h"

#include "base/duration.h"
#include "base/task.h"
#include "models/usage/periods.h"
#include "models/usage/usagetext.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/look/pagebar.h"
#include "widgets/look/placeholder.h"
#include "widgets/usage/daychart.h"
#include "widgets/usage/periodpicker.h"
#include "widgets/usage/usagefigures.h"
#include "widgets/usage/usagetable.h"

#include <QComboBox>
#include <QDateTime>
#include <QLineEdit>
#include <QStackedWidget>

namespace gpuperch {
namespace {

QList<std::pair<QString, QList<UsageKey>>> usageGroupings()
{
    using enum UsageKey;
    return {{Tr::tr("By team"), {Team}},
            {Tr::tr("By owner"), {Owner}},
            {Tr::tr("By model"), {Model}},
            {Tr::tr("By day"), {Day}},
            {Tr::tr("By team and owner"), {Team, Owner}},
            {Tr::tr("By team and model"), {Team, Model}}};
}

QString gapListOf(const UsageReport &report)
{
    constexpr qsizetype mostListed = 30;
    QStringList lines;
    for (const Period &gap : report.unobserved)
        lines.append(u"%1 (%2)"_s.arg(periodText(gap), durationText(std::chrono::seconds(gap.seconds()))));
    return firstLinesOf(lines, mostListed);
}

} // namespace

UsagePage::UsagePage(Workspace &workspace)
    : m_workspace(workspace),
      m_period(new PeriodPicker),
      m_grouping(makeComboBox()),
      m_export(makeButton(Tr::tr("Export CSV…"))),
      m_exportNotice(new Notice),
      m_faults(new Notice),
      m_gaps(makeParagraph({}, role::muted)),
      m_figures(new UsageFigures),
      m_chart(new DayChart),
      m_table(new UsageTable),
      m_noLines(makeLabel(Tr::tr("No job is known to have held a GPU in this period."), role::muted)),
      m_sources(makeParagraph({}, role::muted)),
      m_placeholder(new Placeholder),
      m_views(new QStackedWidget)
{
    for (const auto &[title, keys] : usageGroupings())
        m_grouping->addItem(title);
    m_grouping->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_grouping->setAccessibleName(Tr::tr("Grouping"));
    QPushButton *refresh = makeIconButton(u"arrow-clockwise"_s, Tr::tr("Refresh"));
    m_views->addWidget(m_placeholder);
    m_views->addWidget(makeScrollable(makeReportView()));
    auto *toolbar = new PageBar({m_period, refresh});
    toolbar->addButton(m_export);
    QVBoxLayout *page = column({fill(new QWidget, column({toolbar, m_exportNotice}, 10), 16, 12)}, 0);
    page->addWidget(m_views, 1);
    fill(this, page);

    connect(m_period, &PeriodPicker::changed, this, &UsagePage::gather);
    connect(refresh, &QPushButton::clicked, this, &UsagePage::gather);
    connect(m_grouping, &QComboBox::currentIndexChanged, this, &UsagePage::addUp);
    connect(m_export, &QPushButton::clicked, m_table, &ListTable::askToExport);
    m_table->setExporter([this] {
        return ListTable::CsvFile{u"gpu-usage-%1-to-%2.csv"_s.arg(m_report.days.first().day.toString(Qt::ISODate),
                                                                  m_report.days.last().day.toString(Qt::ISODate)),
                                  usageCsv(m_report.keys, {m_report})};
    });
    connect(m_table, &ListTable::exported, this, [this](const QString &path) {
        m_exportNotice->presentDismissible({Tone::Good, Tr::tr("Saved %1.").arg(path)});
    });
    connect(&workspace, &Workspace::changed, this, &UsagePage::follow);
    connect(&workspace.jobs(), &JobStore::statusChanged, this, [this] {
        if (m_awaitsJobs)
            gather();
    });
}

QWidget *UsagePage::makeReportView()
{
    m_table->setMinimumHeight(170);
    m_noLines->setAlignment(Qt::AlignCenter);
    m_noLines->setMinimumHeight(48);
    QWidget *chartCard = fill(makeCard(), column({m_chart, m_gaps}, 6), 14, 12);
    QVBoxLayout *view = column({m_sources, m_faults, m_figures, chartCard}, 12);
    QLineEdit *filter = makeFilterBox(Tr::tr("Filter the table"));
    connect(filter, &QLineEdit::textChanged, m_table, &RowTable::setFilter);
    QVBoxLayout *lines = column({fill(new QWidget, column({new PageBar({m_grouping, filter})}), 10, 6)}, 0);
    lines->addWidget(m_table, 1);
    lines->addWidget(m_noLines, 1);
    view->addWidget(fill(makeCard(), lines, 4, 4), 1);
    QWidget *widget = fill(new QWidget, view);
    view->setContentsMargins(16, 0, 16, 12);
    return widget;
}

void UsagePage::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    if (!event->spontaneous())
        gather();
}

void UsagePage::follow()
{
    if (m_cluster != m_workspace.cluster() || m_namespace != m_workspace.nameSpace())
        gather();
}

void UsagePage::gather()
{
    m_requests = std::make_unique<QObject>();
    m_evidence.reset();
    m_cluster = isVisible() ? m_workspace.cluster() : nullptr;
    m_namespace = m_workspace.nameSpace();
    m_export->setEnabled(false);
    m_exportNotice->present({});
    m_placeholder->present({.title = Tr::tr("Adding up the hours"), .isBusy = true});
    m_views->setCurrentWidget(m_placeholder);
    const qint64 now = QDateTime::currentSecsSinceEpoch();
    const Result<Period> period = m_period->periodAt(now);
    const FeedStatus status = m_workspace.jobs().status();
    m_awaitsJobs = m_cluster && status.state != FeedStatus::Live;
    if (!period) {
        m_placeholder->present({Tr::tr("Check the dates"), period.error().message});
        return;
    }
    if (m_awaitsJobs && status.error)
        showFailure(status.error->kind == Error::Forbidden ? Tr::tr("Not permitted")
                                                           : Tr::tr("Cannot reach the cluster"),
                    *status.error);
    if (!m_cluster || m_awaitsJobs)
        return;

    UsageEvidence asked{m_namespace, *period, now, m_workspace.jobs().jobsById().values()};
    for (const std::optional<Error> &fault : {status.error, m_workspace.current().ledgerTrouble()}) {
        if (fault)
            asked.faults.append(*fault);
    }
    gatherUsage(*m_cluster, asked, m_requests.get(), [this](const Result<UsageEvidence> &evidence) {
        if (!evidence) {
            showFailure(Tr::tr("Cannot make the report"), evidence.error());
            return;
        }
        m_evidence = *evidence;
        // This replaces the owner of the call that is reporting.
        QMetaObject::invokeMethod(this, &UsagePage::addUp, Qt::QueuedConnection);
    });
}

void UsagePage::addUp()
{
    if (!m_evidence)
        return;
    m_requests = std::make_unique<QObject>();
    m_export->setEnabled(false);
    const QList<UsageKey> keys = usageGroupings().at(m_grouping->currentIndex()).second;
    new Task<UsageReport>(
        m_requests.get(), [evidence = *m_evidence, keys] { return usageReportOf(evidence, keys); },
        [this](const Result<UsageReport> &report) {
            report ? showReport(*report) : showFailure(Tr::tr("Cannot make the report"), report.error());
        });
}

void UsagePage::showReport(const UsageReport &report)
{
    m_report = report;
    QStringList faults;
    std::ranges::transform(report.faults, std::back_inserter(faults), &Error::message);
    m_faults->present({Tone::Waiting, faults.join(u'\n'), report.faults.value(0).detail});
    m_gaps->setText(unobservedText(report) + u' '
                    + Tr::tr("Hours are recorded while this window or “gpuperch monitor” runs."));
    m_gaps->setToolTip(plainToolTip(gapListOf(report)));
    m_gaps->setVisible(!report.unobserved.isEmpty());
    m_figures->present(report);
    m_chart->present(report);
    m_table->present(report);
    m_table->setVisible(!report.lines.isEmpty());
    m_noLines->setVisible(report.lines.isEmpty());
    const QString scope = m_evidence->team.isEmpty()
                              ? Tr::tr("All teams, %1.").arg(periodText(report.period))
                              : Tr::tr("Only the team %1, %2. Choose All namespaces to compare teams.")
                                    .arg(m_evidence->team, periodText(report.period));
    const QString cluster = m_workspace.showsSeveral() ? m_workspace.current().title() + ": "_L1 : QString();
    m_sources->setText(cluster + (QStringList{scope} + report.notes).join(u' '));
    m_export->setEnabled(true);
    m_views->setCurrentIndex(1);
}

void UsagePage::showFailure(const QString &title, const Error &error)
{
    m_placeholder->present({title, error.message, error.detail, {{Tr::tr("Try Again"), [this] { gather(); }}}});
    m_views->setCurrentWidget(m_placeholder);
}

} // namespace gpuperch
