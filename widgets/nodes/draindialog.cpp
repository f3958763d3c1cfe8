#include "widgets/nodes/draindialog.h"

#include "models/feeds/occupancy.h"
#include "models/operations/drain.h"
#include "widgets/look/controls.h"
#include "widgets/look/notice.h"
#include "widgets/look/rowtable.h"

#include <QCheckBox>

namespace gpuperch {

namespace {

QString countOfPods(const DrainPlan &plan)
{
    QString text = plan.effects.isEmpty()     ? Tr::tr("No pod has to leave.")
                   : plan.effects.size() == 1 ? Tr::tr("1 pod has to leave.")
                                              : Tr::tr("%1 pods have to leave.").arg(plan.effects.size());
    if (plan.stayingCount > 0)
        text += u' ' + Tr::tr("The node's own services, such as its GPU driver, stay.");
    return text;
}

} // namespace

DrainDialog::DrainDialog(std::shared_ptr<Occupancy> occupancy, QString node, QWidget *parent)
    : QDialog(parent),
      m_occupancy(std::move(occupancy)),
      m_plan{std::move(node)},
      m_count(makeParagraph()),
      m_table(new RowTable({{Tr::tr("Job"), 120, 2},
                            {Tr::tr("Owner"), 80, 1, RowTable::Column::Secondary},
                            {Tr::tr("GPUs"), 58},
                            {Tr::tr("Outcome"), 115, 0, RowTable::Column::Pill},
                            {Tr::tr("Details"), 200, 6, RowTable::Column::Secondary}})),
      m_consent(new QCheckBox),
      m_notice(new Notice),
      m_close(makeButton(Tr::tr("Cancel"))),
      m_start(makeButton(Tr::tr("Drain"), role::primary))
{
    const QString title = Tr::tr("Drain %1").arg(m_plan.node);
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    m_table->setAccessibleName(Tr::tr("Affected jobs"));
    m_table->setSelectionMode(QTableView::NoSelection);
    QVBoxLayout *content =
        column({makeParagraph(title, role::title),
                makeParagraph(Tr::tr("Draining closes the node to new jobs, and asks those on it to stop. If a rule (a "
                                     "disruption budget) does not let one stop yet, draining waits for it."),
                              role::muted),
                m_count},
               12);
    content->addWidget(fill(makeCard(), column({m_table}), 1, 5), 1);
    content->addLayout(column({m_consent, m_notice, row({nullptr, m_close, m_start})}, 12));
    fill(this, content, 20, 18);
    resizeWithinScreen(this, {1060, 460});
    m_close->setDefault(true);

    connect(m_close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_start, &QPushButton::clicked, this, &DrainDialog::start);
    connect(m_consent, &QCheckBox::toggled, this, &DrainDialog::refresh);
    load();
}

DrainDialog::~DrainDialog() = default;

void DrainDialog::load()
{
    m_stage = Stage::Loading;
    refresh();
    m_occupancy->cluster()->nodes()->listPods(
        m_plan.node, true, &m_requests, [this](const Result<QList<NodePod>> &pods) {
            if (!pods) {
                m_count->clear();
                m_notice->present({.tone = Tone::Bad,
                                   .message = pods.error().message,
                                   .detail = pods.error().detail,
                                   .offers = {{Tr::tr("Try again"), [this] {
                                                   m_notice->present({});
                                                   load();
                                               }}}});
                return;
            }
            m_plan = planDrain(m_plan.node, *pods, m_occupancy->fleet(), m_occupancy->jobs().jobsById());
            m_stage = Stage::Planned;
            m_hasProgress = false;
            m_consent->setChecked(false);
            refresh();
        });
}

void DrainDialog::start()
{
    Cluster &cluster = *m_occupancy->cluster();
    m_drain = std::make_unique<Drain>(*cluster.nodes(), *cluster.nodeControl(),
                                      Drain::Request{m_plan.node, m_plan.losses()}, nullptr);
    connect(m_drain.get(), &Drain::progressed, this, [this] {
        m_hasProgress = true;
        refresh();
    });
    m_stage = Stage::Draining;
    m_notice->present({Tone::Waiting, Tr::tr("Draining. If you stop, the node stays cordoned (closed to new jobs).")});
    refresh();
    m_drain->start([this](const Result<void> &outcome) { conclude(outcome); });
}

void DrainDialog::conclude(const Result<void> &outcome)
{
    if (!outcome) {
        m_notice->present({Tone::Bad, outcome.error().message, outcome.error().detail});
        // What is left may have changed, and needs consent of its own.
        load();
        return;
    }
    m_stage = Stage::Drained;
    m_hasProgress = true;
    m_notice->present(
        {Tone::Good, Tr::tr("%1 is drained. It gets no new jobs until you reopen (uncordon) it.").arg(m_plan.node)});
    refresh();
}

void DrainDialog::refresh()
{
    QList<RowTable::Row> rows;
    for (const auto &[pod, job, owner, title, message] : std::as_const(m_plan.effects)) {
        const bool isGone = m_hasProgress && !m_drain->remaining().contains(pod.uid);
        const bool isAwaited = m_hasProgress && !isGone;
        rows.append({pod.uid,
                     {job, oneLine(owner, 80), pod.gpus > 0 ? QString::number(pod.gpus) : QString(),
                      isGone      ? Tr::tr("Evicted")
                      : isAwaited ? Tr::tr("Still here")
                                  : title,
                      isAwaited ? m_drain->remaining().value(pod.uid) : message},
                     isGone               ? Tone::Good
                     : isAwaited          ? Tone::Waiting
                     : pod.needsConsent() ? Tone::Bad
                                          : Tone::Neutral});
    }
    m_table->setRows(rows);
    m_count->setText(m_stage == Stage::Loading ? Tr::tr("Looking at what runs there…") : countOfPods(m_plan));
    m_count->setVisible(m_stage != Stage::Drained);

    const qsizetype losses = m_plan.losses().size();
    m_consent->setText(losses == 1 ? Tr::tr("I accept that the pod marked in red loses work")
                                   : Tr::tr("I accept that the %1 pods marked in red lose work").arg(losses));
    m_consent->setVisible(m_stage == Stage::Planned && losses > 0);
    m_start->setVisible(m_stage != Stage::Drained);
    m_start->setEnabled(m_stage == Stage::Planned && (losses == 0 || m_consent->isChecked()));
    m_close->setText(m_stage == Stage::Draining ? Tr::tr("Stop") : m_drain ? Tr::tr("Close") : Tr::tr("Cancel"));
}

} // namespace gpuperch
