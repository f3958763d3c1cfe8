#include "widgets/window/commandpalette.h"

#include "base/matching.h"
#include "models/workspace/workspace.h"
#include "widgets/look/controls.h"
#include "widgets/window/pagetable.h"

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
constexpr std::chrono::seconds pagePatience(5);

QString withPlainAmpersands(QString text)
{
    return text.replace("&&"_L1, "&"_L1).trimmed();
}

/// Clicks a button of the page that has just been chosen, which may have to hear from the cluster first.
void clickWhenReady(QWidget *window, const QString &title)
{
    auto *polling = new QTimer(window);
    polling->callOnTimeout([=, deadline = QDeadlineTimer(pagePatience)] {
        const QList<QPushButton *> buttons = window->findChildren<QPushButton *>();
        const auto found = std::ranges::find_if(buttons, [&title](const QPushButton *button) {
            return button->isVisible() && button->isEnabled() && withPlainAmpersands(button->text()) == title;
        });
        if (found == buttons.end() && !deadline.hasExpired())
            return;
        polling->stop();
        polling->deleteLater();
        if (found != buttons.end())
            (*found)->click();
    });
    polling->start(50);
}

} // namespace

// It takes its commands from what the window shows, so that the two cannot come apart.
CommandPalette::CommandPalette(QWidget *window, Workspace &workspace)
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
    collectOtherPages();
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
        if (!button->isVisible() || !button->isEnabled() || button->window() != parentWidget()
            || button->objectName() == u"openPalette")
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

void CommandPalette::collectOtherPages()
{
    for (int index = 0; m_workspace.cluster() && index < pageTypes().size(); ++index) {
        const PageType &page = pageTypes()[index];
        for (const auto &[title, isSupportedBy] : page.commands) {
            if (pageIndexFor(page.id, m_workspace) != index || !isSupportedBy(*m_workspace.cluster()))
                continue;
            add({title, page.title, [this, id = page.id, wanted = title] {
                     emit pageChosen(id);
                     clickWhenReady(parentWidget(), wanted);
                 }});
        }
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

QList<CommandPalette::Entry> CommandPalette::jobsMatching(const QStringList &words)
{
    QList<std::pair<int, const Job *>> found;
    for (const ShownCluster *shown : words.isEmpty() ? QList<ShownCluster *>() : m_workspace.shown()) {
        for (const JobPtr &job : shown->jobs().jobsById()) {
            if (const std::optional<int> score = looseMatchScore(words, job->name))
                found.append({*score, job.get()});
        }
    }
    const auto last = found.begin() + std::min(found.size(), maxJobsInPalette);
    std::ranges::partial_sort(found, last, std::ranges::greater(), [](const auto &each) {
        return std::tuple(each.first, -each.second->name.size(), each.second->createdAt);
    });
    QList<Entry> entries;
    for (const auto &[score, job] : std::ranges::subrange(found.begin(), last)) {
        const QString cluster = m_workspace.showsSeveral() ? clusterTitleOf(job->context) + u" · "_s : QString();
        entries.append({job->name, cluster + job->team() + u" · "_s + nameOf(job->progress.state),
                        [this, ref = job->ref()] { emit jobChosen(ref); }, score});
    }
    return entries;
}

void CommandPalette::search(const QString &text)
{
    const QStringList words = wordsOfQuery(text);
    m_shown.clear();
    for (const Entry &command : std::as_const(m_commands)) {
        if (const std::optional<int> score = looseMatchScore(words, command.title))
            m_shown.emplace_back(command).score = *score;
    }
    m_shown += jobsMatching(words);
    if (!words.isEmpty())
        std::ranges::stable_sort(m_shown, {},
                                 [](const Entry &entry) { return std::pair(-entry.score, entry.title.size()); });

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
