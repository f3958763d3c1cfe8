#include "widgets/window/commandpalette.h"

#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPointer>
#include <QTimer>
#include <QTreeWidget>

namespace gpuperch {

namespace {

constexpr qsizetype maxJobsInPalette = 20;

bool hasEveryWord(const QString &title, const QStringList &words)
{
    return std::ranges::all_of(words,
                               [&title](const QString &word) { return title.contains(word, Qt::CaseInsensitive); });
}

QString withPlainAmpersands(QString text)
{
    return text.replace("&&"_L1, "&"_L1).trimmed();
}

} // namespace

// Nothing registers with it: what the window shows is what there is, so the two cannot come apart.
CommandPalette::CommandPalette(QWidget *window, const Workspace &workspace)
    : QDialog(window), m_workspace(workspace), m_query(new QLineEdit), m_list(new QTreeWidget)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(Tr::tr("Find a command or a job"));
    m_query->setPlaceholderText(windowTitle());
    m_query->setAccessibleName(windowTitle());
    m_list->setObjectName("palette");
    m_list->setAccessibleName(Tr::tr("Matches"));
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    fill(this, column({m_query, m_list}), 12, 12);
    resize(560, 420);

    collectButtons();
    for (const QWidget *widget : window->findChildren<QWidget *>() + QWidgetList{window}) {
        if (widget->isVisible() && widget->window() == window)
            collectActions(widget, {});
    }
    connect(m_query, &QLineEdit::textChanged, this, &CommandPalette::search);
    connect(m_query, &QLineEdit::returnPressed, this, &CommandPalette::choose);
    connect(m_list, &QTreeWidget::itemClicked, this, &CommandPalette::choose);
    search({});
    m_query->setFocus();
}

void CommandPalette::keyPressEvent(QKeyEvent *event)
{
    const int step = event->key() == Qt::Key_Down ? 1 : event->key() == Qt::Key_Up ? -1 : 0;
    if (step == 0)
        QDialog::keyPressEvent(event);
    else if (QTreeWidgetItem *next = m_list->topLevelItem(m_list->currentIndex().row() + step))
        m_list->setCurrentItem(next);
}

void CommandPalette::collectActions(const QWidget *holder, const QString &prefix)
{
    for (QAction *action : holder->actions()) {
        const QString title = prefix + withPlainAmpersands(action->text());
        if (action->text().isEmpty() || !action->isVisible() || !action->isEnabled())
            continue;
        if (const QMenu *menu = action->menu<QMenu *>()) {
            collectActions(menu, title + ": "_L1);
        } else if (!prefix.isEmpty() || action->parent() == holder || !qobject_cast<QMenu *>(action->parent())) {
            add({title, action->shortcut().toString(QKeySequence::NativeText), [guarded = QPointer(action)] {
                     if (guarded)
                         guarded->trigger();
                 }});
        }
    }
}

void CommandPalette::collectButtons()
{
    for (QPushButton *button : parentWidget()->findChildren<QPushButton *>()) {
        if (!button->isVisible() || !button->isEnabled() || button->window() != parentWidget())
            continue;
        if (const QMenu *menu = button->menu()) {
            collectActions(menu, {});
            continue;
        }
        add({button->text().isEmpty() ? button->accessibleName() : withPlainAmpersands(button->text()),
             button->shortcut().toString(QKeySequence::NativeText), [guarded = QPointer(button)] {
                 if (guarded)
                     guarded->click();
             }});
    }
}

// An action and its button are one command, and only one of them may know the shortcut.
void CommandPalette::add(const Entry &entry)
{
    const auto twin = std::ranges::find(m_commands, entry.title, &Entry::title);
    if (twin == m_commands.end())
        m_commands.append(entry);
    else if (twin->hint.isEmpty())
        twin->hint = entry.hint;
}

void CommandPalette::search(const QString &text)
{
    const QStringList words = text.split(u' ', Qt::SkipEmptyParts);
    m_shown = m_commands;
    m_shown.removeIf([&words](const Entry &entry) { return !hasEveryWord(entry.title, words); });

    QList<JobPtr> jobs;
    for (const ShownCluster *shown : m_workspace.shown())
        std::ranges::copy_if(shown->jobs().jobsById(), std::back_inserter(jobs), [&words](const JobPtr &job) {
            return !words.isEmpty() && hasEveryWord(job->name, words);
        });
    const auto last = jobs.begin() + std::min(jobs.size(), maxJobsInPalette);
    std::ranges::partial_sort(jobs, last, std::ranges::greater(), &Job::createdAt);
    for (const JobPtr &job : std::ranges::subrange(jobs.begin(), last)) {
        const QString cluster = m_workspace.showsSeveral() ? clusterTitleOf(job->context) + u" · "_s : QString();
        m_shown.append({job->name, cluster + job->team() + u" · "_s + nameOf(job->progress.state),
                        [this, job] { emit jobChosen(job->ref()); }});
    }
    std::ranges::stable_partition(
        m_shown, [&text](const Entry &entry) { return entry.title.startsWith(text, Qt::CaseInsensitive); });

    m_list->clear();
    for (const Entry &entry : std::as_const(m_shown)) {
        auto *item = new QTreeWidgetItem(m_list, {entry.title, entry.hint});
        item->setForeground(1, Theme::current().muted);
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    m_list->setCurrentItem(m_list->topLevelItem(0));
}

void CommandPalette::choose()
{
    if (const int row = m_list->currentIndex().row(); row >= 0) {
        // First out of the way of any dialog that the command opens. It is deleted only later.
        accept();
        m_shown[row].act();
    }
}

} // namespace gpuperch
