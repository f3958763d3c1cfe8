#include "widgets/wizard/clusterchoice.h"

#include "models/workspace/draft.h"
#include "models/workspace/startoutlook.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/pages/clusterchips.h"

namespace gpuperch {

namespace {

constexpr int clusterLineHeight = 44;
constexpr int clusterLineTextWidth = 232;
constexpr qsizetype mostClusterLinesInView = 4;

Tone toneOfVerdict(const StartOutlook::Verdict &verdict)
{
    return verdict.kind ? QList{Tone::Good, Tone::Neutral, Tone::Waiting, Tone::Waiting}.at(*verdict.kind)
                        : Tone::Neutral;
}

} // namespace

class ClusterChoice::Line : public QWidget
{
public:
    explicit Line(const ShownCluster &shown) : outlook(shown)
    {
        setFixedHeight(clusterLineHeight);
        move->setAccessibleName(Tr::tr("Move to %1").arg(shown.title()));
        fill(this, row({m_dot, column({nullptr, m_title, m_message, nullptr}, 1), nullptr, move}));
    }

    void present(const QString &name, Tone tone, const StartOutlook::Verdict &verdict)
    {
        const QString title = Tr::tr("%1: %2").arg(name, verdict.title);
        m_title->ensurePolished();
        const QFontMetrics bold = m_title->fontMetrics();
        const int nameWidth = clusterLineTextWidth - bold.horizontalAdvance(title.sliced(name.size()));
        m_dot->setTone(tone);
        m_title->setText(
            Tr::tr("%1: %2").arg(bold.elidedText(oneLine(name), Qt::ElideMiddle, nameWidth), verdict.title));
        m_message->setText(fontMetrics().elidedText(oneLine(verdict.message), Qt::ElideRight, clusterLineTextWidth));
        m_message->setVisible(!verdict.message.isEmpty());
        setToolTip(plainToolTip(title + u'\n' + verdict.message));
        move->setAccessibleDescription(title + u'\n' + verdict.message);
    }

    StartOutlook outlook;
    QPushButton *const move = makeButton(Tr::tr("Move here"));

private:
    StatusDot *const m_dot = new StatusDot;
    QLabel *const m_title = makeLabel({}, role::strong);
    QLabel *const m_message = makeLabel({}, role::muted);
};

ClusterChoice::ClusterChoice(Workspace &workspace, Draft &draft, QString context, QString suggestedNamespace)
    : m_workspace(workspace),
      m_draft(draft),
      m_context(std::move(context)),
      m_suggestedNamespace(std::move(suggestedNamespace)),
      m_list(column({}, 0)),
      m_scrollable(makeScrollable(fill(new QWidget, m_list)))
{
    setObjectName("clusterChoice");
    setProperty("role", u"card"_s);
    fill(this, column({m_scrollable}), 12, 6);
    hide();

    m_pause.setSingleShot(true);
    m_pause.setInterval(200);
    m_pause.callOnTimeout(this, &ClusterChoice::refresh);
    connect(&draft, &Draft::changed, this, &ClusterChoice::refreshSoon);
    for (const auto signal : {&Workspace::changed, &Workspace::statusChanged, &Workspace::permissionsChanged})
        connect(&workspace, signal, this, &ClusterChoice::refreshSoon);
    m_pause.start();
}

// The timer is not restarted, or a busy cluster would put the answer off for ever.
void ClusterChoice::refreshSoon()
{
    if (!m_pause.isActive())
        m_pause.start();
}

void ClusterChoice::refresh()
{
    followClusters();
    setVisible(m_lines.size() > 1);
    for (Line *line : std::as_const(m_lines)) {
        ShownCluster &shown = *m_workspace.shownNamed(line->outlook.cluster()->context());
        const bool isOwn = shown.context() == m_context;
        JobSpec spec = m_draft.spec();
        if (!isOwn)
            spec.nameSpace = namespaceOn(shown, spec.nameSpace, m_suggestedNamespace);
        const QString denial = shown.permissions().denialReason(UserAction::SubmitJob, spec.nameSpace);
        const bool isLive = shown.health() == ShownCluster::Health::Live;
        if (!isLive) {
            line->present(
                shown.title(), toneOf(shown.health()),
                {.title = titleOf(shown.health()), .message = shown.status().error.value_or(Error()).message});
        } else if (!denial.isEmpty()) {
            line->present(shown.title(), Tone::Bad, {.title = Tr::tr("Not permitted"), .message = denial});
        } else {
            const StartOutlook::Verdict verdict = line->outlook.verdictOn(spec);
            line->present(shown.title(), toneOfVerdict(verdict), verdict);
        }
        line->move->setText(isOwn ? Tr::tr("Chosen") : Tr::tr("Move here"));
        line->move->setEnabled(!isOwn && isLive && denial.isEmpty() && !m_draft.isSubmitting());
        line->move->setToolTip(
            plainToolTip(spec.nameSpace.isEmpty() ? QString() : Tr::tr("Namespace %1").arg(spec.nameSpace)));
    }
}

void ClusterChoice::followClusters()
{
    QList<ShownCluster *> wanted =
        m_workspace.showsSeveral() && !m_draft.spec().origin ? m_workspace.shown() : QList<ShownCluster *>();
    wanted.removeIf([](const ShownCluster *shown) { return !shown->cluster() || !shown->cluster()->submitter(); });
    if (std::ranges::equal(wanted, m_lines, {}, &ShownCluster::cluster,
                           [](const Line *line) { return line->outlook.cluster(); }))
        return;
    qDeleteAll(std::exchange(m_lines, {}));
    for (const ShownCluster *shown : std::as_const(wanted)) {
        Line *line = m_lines.emplace_back(new Line(*shown));
        m_list->addWidget(line);
        connect(&line->outlook, &StartOutlook::changed, this, &ClusterChoice::refreshSoon);
        connect(line->move, &QPushButton::clicked, this, [this, context = shown->context()] {
            if (const ShownCluster *target = m_workspace.shownNamed(context);
                target && target->cluster() && !m_draft.isSubmitting())
                emit chosen(context);
        });
    }
    m_scrollable->setFixedHeight(static_cast<int>(std::min(m_lines.size(), mostClusterLinesInView))
                                 * clusterLineHeight);
}

} // namespace gpuperch
