#include "widgets/history/historypage.h"

#include "base/duration.h"
#include "models/workspace/desktopalerts.h"
#include "widgets/console/logsavebutton.h"
#include "widgets/look/controls.h"
#include "widgets/look/factlist.h"
#include "widgets/look/pagebar.h"
#include "widgets/look/placeholder.h"
#include "widgets/look/rowtable.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSplitter>
#include <QStackedWidget>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

// Jobs that are found ended arrive by the hundred.
constexpr auto historyReloadDelay = 100ms;
constexpr int namespaceColumn = 1;
constexpr int historyEndColumn = 4;

QList<RowTable::Column> historyColumns()
{
    using Column = RowTable::Column;
    return {{Tr::tr("Name"), 150, 2},
            {Tr::tr("Namespace"), 110, 1, Column::Plain, 1},
            {Tr::tr("State"), 110, 0, Column::Pill},
            {Tr::tr("Reason"), 160, 6, Column::Secondary},
            {Tr::tr("Ended"), 130}};
}

QString momentText(qint64 seconds)
{
    return seconds == 0 ? QString() : QLocale().toString(QDateTime::fromSecsSinceEpoch(seconds), QLocale::ShortFormat);
}

QString outcomeOf(const HistoryEntry &entry)
{
    if (entry.finishedAt == 0 || entry.createdAt == 0)
        return entry.stateText();
    return Tr::tr("%1 after %2")
        .arg(entry.stateText(), durationText(std::chrono::seconds(entry.finishedAt - entry.createdAt)));
}

} // namespace

HistoryPage::HistoryPage(History &history, const DesktopAlerts &alerts)
    : m_history(history),
      m_alerts(alerts),
      m_filter(makeFilterBox(Tr::tr("Filter"))),
      m_clear(makeButton(Tr::tr("Clear History…"))),
      m_failure(new Notice),
      m_table(new RowTable(historyColumns())),
      m_cause(new Notice),
      m_facts(new FactList),
      m_logTitle(makeParagraph({}, role::muted)),
      m_log(makeCodeView()),
      m_save(new LogSaveButton([this] {
          return LogSaveButton::Subject{.job = {.name = m_chosen.job.name},
                                        .fallback = m_chosen.log.text + u'\n',
                                        .keptFolder = m_history.keptLogFolder(m_chosen.job.context, m_chosen.job.id)};
      })),
      m_details(makeDetails()),
      m_placeholder(new Placeholder),
      m_pages(new QStackedWidget)
{
    m_table->setAccessibleName(Tr::tr("History"));
    m_table->setSelectionMode(QTableView::SingleSelection);
    auto *split = new QSplitter(Qt::Vertical);
    split->setHandleWidth(1);
    split->setChildrenCollapsible(false);
    split->addWidget(m_table);
    split->addWidget(m_details);
    split->setSizes({550, 450});
    m_pages->addWidget(split);
    m_pages->addWidget(m_placeholder);

    auto *toolbar = new PageBar({m_filter});
    toolbar->addButton(m_clear);
    QVBoxLayout *page = column({fill(new QWidget, column({toolbar, m_failure}, 10), 16, 12)}, 0);
    page->addWidget(m_pages, 1);
    fill(this, page);

    m_reloading.setSingleShot(true);
    connect(&m_reloading, &QTimer::timeout, this, &HistoryPage::reload);
    connect(&history, &History::changed, this, [this] {
        if (!m_reloading.isActive())
            m_reloading.start(historyReloadDelay);
    });
    connect(&history, &History::writeFailed, this,
            [this](const Error &error) { m_failure->presentDismissible({Tone::Bad, error.message}); });
    connect(&history, &History::foundDamage, this,
            [this](const QString &message) { m_failure->presentDismissible({Tone::Waiting, message}); });
    connect(m_filter, &QLineEdit::textChanged, this, [this](const QString &text) {
        m_table->setFilter(text);
        showList();
    });
    connect(m_table, &RowTable::selectedRowsChanged, this, &HistoryPage::showChosen);
    connect(m_save, &LogSaveButton::reported, this,
            [this](Tone tone, const QString &message) { m_failure->presentDismissible({tone, message}); });
    connect(m_clear, &QPushButton::clicked, this, &HistoryPage::askToClear);
}

HistoryPage::~HistoryPage()
{
    // The table's end may change the selection.
    m_table->disconnect(this);
}

QWidget *HistoryPage::makeDetails()
{
    m_log->setAccessibleName(Tr::tr("Saved log"));
    m_log->setLineWrapMode(QPlainTextEdit::NoWrap);
    // The end of a log is what matters, and the view gets its size only after its text.
    QScrollBar *scrollBar = m_log->verticalScrollBar();
    connect(scrollBar, &QScrollBar::rangeChanged, this, [scrollBar, end = 0](int, int newEnd) mutable {
        if (scrollBar->value() >= std::exchange(end, newEnd))
            scrollBar->setValue(newEnd);
    });
    QHBoxLayout *cards = row({}, 12);
    cards->addWidget(
        makeScrollable(fill(new QWidget, column({m_cause, fill(makeCard(), column({m_facts}), 14, 11), nullptr}, 12))),
        1);
    QHBoxLayout *heading = row({m_logTitle, m_save});
    heading->setStretchFactor(m_logTitle, 1);
    cards->addWidget(fill(makeCard(), column({heading, m_log}), 14, 11), 1);
    return fill(new QWidget, cards, 16, 12);
}

void HistoryPage::setContext(const QString &context)
{
    if (std::exchange(m_context, context) != context)
        reload();
}

void HistoryPage::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    reload();
}

void HistoryPage::reload()
{
    if (!isVisible())
        return;
    m_entries = m_history.list();
    m_clear->setEnabled(!m_entries.isEmpty());
    m_entries.removeIf([this](const HistoryEntry &entry) { return entry.job.context != m_context; });
    QList<RowTable::Row> rows;
    for (const HistoryEntry &entry : std::as_const(m_entries))
        rows.append({entry.job.id,
                     {entry.job.name, entry.job.nameSpace, entry.stateText(),
                      entry.message + m_alerts.remarkOn(entry.job.id, entry.state), momentText(entry.finishedAt)},
                     toneOf({entry.state}),
                     {{historyEndColumn, entry.finishedAt}}});
    m_table->setRows(rows);
    m_table->setColumnShown(namespaceColumn, std::ranges::any_of(m_entries, [](const HistoryEntry &entry) {
                                return !entry.job.nameSpace.isEmpty();
                            }));
    showList();
}

void HistoryPage::showList()
{
    const bool hasRows = m_table->model()->rowCount() > 0;
    if (hasRows && m_table->selectedPositions().isEmpty())
        m_table->selectRow(0);
    if (m_entries.isEmpty())
        m_placeholder->present({Tr::tr("No history yet"),
                                Tr::tr("When one of your jobs ends, its cause and the end of its log are kept on this "
                                       "computer. They stay after the cluster has removed the job.")});
    else
        m_placeholder->present({.title = Tr::tr("No match"),
                                .message = Tr::tr("No job in the history matches the filter."),
                                .offers = {{Tr::tr("Clear the filter"), [this] { m_filter->clear(); }}}});
    m_pages->setCurrentIndex(hasRows ? 0 : 1);
}

void HistoryPage::showChosen()
{
    const qsizetype position = m_table->selectedPositions().value(0, -1);
    const bool isChosen = position >= 0 && position < m_entries.size();
    m_details->setVisible(isChosen);
    if (!isChosen) {
        m_log->clear();
        return;
    }
    // Another program may have removed the file since it was listed.
    const HistoryEntry &listed = m_entries.at(position);
    const HistoryEntry entry = m_history.find(listed.job.context, listed.job.id).value_or(listed);
    m_cause->present({toneOf({entry.state}), entry.message, entry.evidence, outcomeOf(entry)});
    m_facts->setFacts({{Tr::tr("Resources"), gpuCountText(entry.gpus)},
                       {Tr::tr("Image"), oneLine(entry.image, 200)},
                       {Tr::tr("Submitted"), momentText(entry.createdAt)},
                       {Tr::tr("Log of"), oneLine(entry.log.replica, 100)}});
    m_logTitle->setText(entry.log.text.isEmpty()
                            ? Tr::tr("No log was saved. The job wrote none, or its pods were already gone.")
                        : m_history.hasKeptLog(entry) ? Tr::tr("The end of the log. Save it to get all of it.")
                                                      : Tr::tr("The end of the log"));
    m_chosen = entry;
    m_save->setHasLog(!entry.log.text.isEmpty());
    // A reload must not disturb somebody who is reading.
    if (m_log->toPlainText() != entry.log.text) {
        m_log->setPlainText(entry.log.text);
        m_log->moveCursor(QTextCursor::End);
        m_log->moveCursor(QTextCursor::StartOfLine);
    }
}

void HistoryPage::askToClear()
{
    confirm(this,
            Tr::tr("Remove the saved causes and logs of all jobs, of every cluster, from this computer? The jobs "
                   "themselves are not touched."),
            Tr::tr("Clear History"), [this] { m_history.clear(); });
}

} // namespace gpuperch
