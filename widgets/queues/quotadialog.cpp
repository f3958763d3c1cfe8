#include "widgets/queues/quotadialog.h"

#include "models/feeds/occupancy.h"
#include "models/operations/setquota.h"
#include "models/rules/capacity/teamaccount.h"
#include "widgets/look/controls.h"
#include "widgets/look/rowtable.h"

#include <QComboBox>
#include <QLineEdit>

namespace gpuperch {

namespace {

QList<GpuLimit> allLimitsOf(const QString &team, const QString &resource, const QList<Queue> &queues)
{
    QList<GpuLimit> limits;
    for (const QuotaGate &gate : gatesOf(team, resource, queues))
        limits += gate.limits;
    return limits;
}

RowTable::Row outlookRow(const WaiterOutlook &outlook)
{
    const Tone tone = outlook.outcome <= WaiterOutlook::GetsQuota      ? Tone::Good
                      : outlook.outcome == WaiterOutlook::WaitsForNode ? Tone::Waiting
                      : outlook.outcome == WaiterOutlook::NeverFits    ? Tone::Bad
                                                                       : Tone::Neutral;
    return {outlook.waiter.id, {outlook.waiter.title(), QString::number(outlook.waiter.gpus), outlook.title()}, tone};
}

} // namespace

QuotaDialog::QuotaDialog(std::shared_ptr<Occupancy> occupancy, const QStringList &teams, const QuotaRequest &start,
                         QWidget *parent)
    : FormDialog(
          Tr::tr("Change a team's GPUs"),
          Tr::tr("A quota is the most that a team's jobs may hold at once. It does not reserve any GPUs for the team."),
          Tr::tr("Change"), parent),
      m_occupancy(std::move(occupancy)),
      m_start(start),
      m_team(addChoice(Tr::tr("Team"), teams)),
      m_limit(addChoice(Tr::tr("Quota or queue"), {})),
      m_gpus(addText(Tr::tr("Number of GPUs"))),
      m_change(makeParagraph({}, role::strong)),
      m_notes(makeParagraph({}, role::muted)),
      m_table(new RowTable(
          {{Tr::tr("Waiting job"), 200, 1}, {Tr::tr("GPUs"), 58}, {Tr::tr("Outcome"), 190, 0, RowTable::Column::Pill}}))
{
    m_table->setAccessibleName(Tr::tr("Waiting jobs"));
    m_table->setSelectionMode(QTableView::NoSelection);
    m_table->setFixedSize(560, 170);
    for (QWidget *widget : QWidgetList{m_change, m_notes, fill(makeCard(), column({m_table}), 1, 5)})
        addWidget(widget);
    m_team->setCurrentText(start.team);
    takeTeam();

    connect(m_team, &QComboBox::currentIndexChanged, this, &QuotaDialog::takeTeam);
    connect(m_limit, &QComboBox::currentIndexChanged, this, &QuotaDialog::takeLimit);
    connect(m_gpus, &QLineEdit::textChanged, this, &QuotaDialog::refresh);
    connect(m_occupancy.get(), &Occupancy::changed, &m_requests, [this] { refresh(); });
    setAction([this](QObject *, const Callback<void> &done) { apply(done); });
}

void QuotaDialog::takeTeam()
{
    const QString team = m_team->currentText();
    const QList<Queue> queues = m_occupancy->queuesWithWaiters().queues;
    const bool isAsOpened = team == m_start.team && !m_start.resource.isEmpty();
    m_resource = isAsOpened ? m_start.resource : gpuResourceOf(team, queues, m_occupancy->fleet());
    m_limits = allLimitsOf(team, m_resource, queues);
    {
        const QSignalBlocker quiet(m_limit);
        m_limit->clear();
        m_limit->addItem(Tr::tr("Whatever limits the team"));
        for (const GpuLimit &limit : std::as_const(m_limits)) {
            m_limit->addItem(Tr::tr("Only %1").arg(limit.title()));
            // A team's ResourceQuotas are best changed together.
            if (isAsOpened && limit.kind != Queue::Quota && limit.name == m_start.queue
                && limit.flavor == m_start.flavor)
                m_limit->setCurrentIndex(m_limit->count() - 1);
        }
    }
    setShown(m_limit, m_limits.size() > 1 || !m_limits.value(0).sharedWith.isEmpty());
    takeLimit();
}

void QuotaDialog::takeLimit()
{
    const std::optional<qint64> gpus = m_limits.value(std::max(m_limit->currentIndex() - 1, 0)).gpus;
    m_gpus->setText(gpus ? QString::number(*gpus) : QString());
    m_gpus->selectAll();
    refresh();
}

QuotaRequest QuotaDialog::request(qint64 gpus) const
{
    const GpuLimit chosen = m_limits.value(m_limit->currentIndex() - 1);
    return {m_team->currentText(), gpus, m_resource, chosen.name.isEmpty() ? QString() : qualifiedNameOf(chosen),
            chosen.flavor};
}

Result<QuotaChange> QuotaDialog::plan() const
{
    if (m_gpus->text().trimmed().isEmpty())
        return badInput(Tr::tr("Type how many GPUs the team may use."));
    return parseQuotaGpus(m_gpus->text()).and_then([this](qint64 gpus) {
        return planQuotaChange(request(gpus), m_occupancy->queuesWithWaiters(), m_occupancy->fleet(), m_needs);
    });
}

void QuotaDialog::refresh()
{
    const Result<QuotaChange> change = plan();
    QStringList notes = change ? change->notes : QStringList();
    QList<RowTable::Row> rows;
    if (change)
        std::ranges::transform(change->outlooks, std::back_inserter(rows), outlookRow);
    if (change && rows.isEmpty())
        notes.append(Tr::tr("No job is waiting for this quota."));
    m_change->setText(change ? change->sentences().join(u'\n') : change.error().message);
    m_notes->setText(notes.join(u'\n'));
    m_notes->setVisible(!notes.isEmpty());
    m_table->setRows(rows);
    // It stays while the number is being retyped, so that the dialog does not jump.
    if (change || !isVisible())
        m_table->parentWidget()->setVisible(!rows.isEmpty());
    if (!change || std::exchange(m_isFetching, true))
        return;
    fetchWaitersNeeds(*m_occupancy->cluster(), *change, m_needs, &m_requests, [this](const NeedsByJob &needs) {
        m_isFetching = false;
        if (std::exchange(m_needs, needs).size() != needs.size())
            refresh();
    });
}

void QuotaDialog::apply(const Callback<void> &done)
{
    const Result<QuotaChange> change = plan();
    if (!change) {
        done(failure(change.error()));
        return;
    }
    // The preview follows the cluster, so a rival's change could otherwise slip in unnoticed.
    for (const GpuLimit &limit : change->limits) {
        const auto seen = std::ranges::find(m_limits, limit.title(), &GpuLimit::title);
        if (!limit.exists || (seen != m_limits.end() && seen->gpus == limit.gpus))
            continue;
        if (seen == m_limits.end())
            m_limits.append(limit);
        else
            *seen = limit;
        done(
            failure({Error::Taken, Tr::tr("Somebody changed %1 while this was open. Check the figures above, and press "
                                          "Change again if you still want it.")
                                       .arg(limit.title())}));
        return;
    }
    applyQuotaChange(
        *m_occupancy->cluster()->quotaControl(), *change, &m_requests, [=, this](const Result<QStringList> &warnings) {
            if (warnings) {
                const QString result = Tr::tr("The quota of %1 is set to %2.")
                                           .arg(change->request.team, QString::number(change->request.gpus));
                emit applied((QStringList{result} + *warnings).join(u' '));
            }
            done(warnings.map([](const QStringList &) {}));
        });
}

} // namespace gpuperch
