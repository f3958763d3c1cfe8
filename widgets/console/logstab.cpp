#include "widgets/console/logstab.h"

#include "models/operations/wholelog.h"
#include "widgets/console/logsavebutton.h"
#include "widgets/console/logsearchbox.h"
#include "widgets/console/logview.h"
#include "widgets/console/statusline.h"
#include "widgets/look/controls.h"
#include "widgets/look/placeholder.h"

#include <QHideEvent>
#include <QStackedWidget>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr int initialLogLines = 5000;

bool hasEarlierAttempt(const Job &job)
{
    return std::ranges::any_of(job.replicas, [](const Replica &replica) {
        return replica.isSuperseded || std::ranges::any_of(replica.containers, &Container::restarts);
    });
}

bool hasNewPod(const Job &before, const Job &after)
{
    return std::ranges::any_of(after.replicas, [&before](const Replica &replica) {
        return std::ranges::find(before.replicas, replica.name, &Replica::name) == before.replicas.end();
    });
}

} // namespace

LogsTab::LogsTab()
    : m_view(new LogView),
      m_placeholder(new Placeholder),
      m_pages(new QStackedWidget),
      m_choice(new PodChoice(PodChoice::Purpose::Log)),
      m_previous(makeButton(Tr::tr("Previous attempt"))),
      m_status(new StatusLine),
      m_search(new LogSearchBox(m_view)),
      m_follow(makeButton(Tr::tr("Follow"))),
      m_save(new LogSaveButton([this] {
          return LogSaveButton::Subject{m_cluster, *m_job, query(),
                                        m_showsSavedLog ? m_savedLog : m_view->text() + u'\n', m_keptFolder};
      })),
      m_toolbar(makeToolbar()),
      m_failure(new StatusLine),
      m_failureBar(makeFailureBar())
{
    m_pages->addWidget(m_placeholder);
    m_pages->addWidget(m_view);
    QVBoxLayout *layout = column({m_toolbar}, 0);
    layout->addWidget(m_pages, 1);
    layout->addWidget(m_failureBar);
    fill(this, layout);

    // Arrow keys in the list must not open a stream for every row that they pass.
    m_openDelay.setSingleShot(true);
    m_openDelay.setInterval(150ms);
    connect(&m_openDelay, &QTimer::timeout, this, &LogsTab::open);
    m_saveReportTime.setSingleShot(true);
    connect(&m_saveReportTime, &QTimer::timeout, this, &LogsTab::refresh);
    refresh();
}

LogsTab::~LogsTab() = default;

void LogsTab::setJob(const std::shared_ptr<Cluster> &cluster, const JobPtr &job)
{
    const bool isSameJob = cluster == m_cluster && job && m_job && job->id == m_job->id;
    const bool startsOver = !isSameJob || ((m_outcome || m_showsSavedLog) && hasNewPod(*m_job, *job));
    if (!isSameJob) {
        m_streamOwner.reset();
        m_savedLog.clear();
        m_saveReportTime.stop();
        m_previous->setChecked(false);
    }
    m_cluster = cluster;
    m_job = job;
    m_choice->present(job, isSameJob ? m_choice->choice() : PodChoice::Choice());
    if (startsOver)
        restart();
    else
        refresh();
}

void LogsTab::setSavedLog(const QString &text)
{
    if (std::exchange(m_savedLog, text) == text)
        return;
    if (std::exchange(m_showsSavedLog, false))
        m_view->clear();
    refresh();
}

void LogsTab::showEvent(QShowEvent *event)
{
    if (!event->spontaneous() && !m_outcome)
        restart();
}

void LogsTab::hideEvent(QHideEvent *event)
{
    // A window that was only minimised keeps its place in the log.
    if (event->spontaneous())
        return;
    m_openDelay.stop();
    m_streamOwner.reset();
    // A log that has ended stays, for it cannot change. A failure is worth another try.
    if (m_outcome && !*m_outcome && !isGone())
        m_outcome.reset();
}

QWidget *LogsTab::makeToolbar()
{
    m_previous->setCheckable(true);
    m_follow->setCheckable(true);
    m_follow->setChecked(true);
    m_follow->setToolTip(Tr::tr("Keep the newest lines in sight."));
    connect(m_choice, &PodChoice::chosen, this, &LogsTab::restart);
    connect(m_previous, &QPushButton::clicked, this, &LogsTab::restart);
    connect(m_follow, &QPushButton::clicked, m_view, &LogView::setFollowing);
    connect(m_view, &LogView::followingChanged, m_follow, &QPushButton::setChecked);
    connect(m_save, &LogSaveButton::reported, this, [this](Tone tone, const QString &message) {
        m_saveReport = {tone, message};
        m_saveReportTime.start(tone == Tone::Bad ? 30s : 8s);
        refresh();
    });
    QHBoxLayout *controls = row({m_choice, m_previous, m_status, m_search, m_follow, m_save}, 6);
    return fill(new QWidget, column({fill(new QWidget, controls, 16, 4), makeRule()}, 0));
}

QWidget *LogsTab::makeFailureBar()
{
    QPushButton *retry = makeButton(Tr::tr("Try again"));
    connect(retry, &QPushButton::clicked, this, &LogsTab::restart);
    return fill(new QWidget, column({makeRule(), fill(new QWidget, row({m_failure, retry}), 16, 4)}, 0));
}

LogQuery LogsTab::query() const
{
    const PodChoice::Choice choice = m_choice->choice();
    return {.replica = choice.replica, .container = choice.container, .isPrevious = m_previous->isChecked()};
}

bool LogsTab::canOpen() const
{
    return m_job && m_cluster && m_cluster->logs();
}

bool LogsTab::isGone() const
{
    return m_outcome && !*m_outcome && m_outcome->error().kind == Error::NotFound;
}

LogsTab::Status LogsTab::status() const
{
    if (m_saveReportTime.isActive())
        return m_saveReport;
    if (m_view->lineCount() == 0)
        return {};
    if (m_showsSavedLog)
        return {Tone::Neutral, Tr::tr("Saved on this computer. The cluster no longer has this log.")};
    if (m_outcome && *m_outcome)
        return {Tone::Neutral, Tr::tr("The log has ended")};
    if (isGone())
        return {Tone::Neutral, m_outcome->error().message, m_outcome->error().detail};
    if (m_outcome)
        return {Tone::Neutral, Tr::tr("Stopped")};
    return m_waitReason.isEmpty() ? Status{Tone::Good, Tr::tr("Live")} : Status{Tone::Waiting, m_waitReason};
}

void LogsTab::restart()
{
    m_streamOwner.reset();
    m_outcome.reset();
    m_waitReason.clear();
    m_showsSavedLog = false;
    m_view->clear();
    if (isVisible() && canOpen())
        m_openDelay.start();
    else
        m_openDelay.stop();
    refresh();
}

void LogsTab::open()
{
    LogQuery recent = query();
    recent.follows = true;
    recent.tailLines = initialLogLines;
    m_streamOwner = std::make_unique<QObject>();
    const LogStream *stream = openWholeLog(m_cluster.get(), *m_job, recent, m_keptFolder, m_streamOwner.get());
    connect(stream, &LogStream::received, this, &LogsTab::take);
    connect(stream, &LogStream::waiting, this, [this](const QString &reason) {
        m_waitReason = reason;
        refresh();
    });
    connect(stream, &LogStream::finished, this, [this](const Result<void> &outcome) {
        m_outcome.emplace(outcome);
        refresh();
    });
    // A stream does not tell when it has connected. Until it has had time to, "No output yet" would only flicker.
    m_hasWaitedForOutput = false;
    QTimer::singleShot(1500ms, m_streamOwner.get(), [this] {
        m_hasWaitedForOutput = true;
        refresh();
    });
}

void LogsTab::take(const QList<LogPiece> &pieces)
{
    const qint64 before = m_view->lineCount();
    m_view->append(pieces);
    if (before < initialLogLines && m_view->lineCount() >= initialLogLines)
        m_view->setHeading(Tr::tr("There may be older lines than these. Save the log to get them all."));
    if (before == 0)
        refresh();
}

void LogsTab::refresh()
{
    // What was saved is the job's own output, not that of a chosen pod, container or attempt.
    const LogQuery asked = query();
    const bool asksForMainLog = asked.replica.isEmpty() && asked.container.isEmpty() && !asked.isPrevious;
    const bool isAbsent =
        isGone() || (m_job && m_job->progress.state == JobState::Suspended && !m_waitReason.isEmpty());
    if (isAbsent && m_view->lineCount() == 0 && !m_savedLog.isEmpty() && asksForMainLog) {
        m_view->append({{.text = m_savedLog.toUtf8()}});
        m_showsSavedLog = true;
    }
    const bool hasText = m_view->lineCount() > 0;
    if (!hasText)
        presentAbsence();
    m_pages->setCurrentWidget(hasText ? static_cast<QWidget *>(m_view) : m_placeholder);

    const Status now = status();
    m_status->present(now.tone, now.message, now.detail);
    m_toolbar->setVisible(canOpen());
    m_previous->setVisible(asked.isPrevious || (m_job && hasEarlierAttempt(*m_job)));
    const bool hasBrokenOff = hasText && m_outcome && !*m_outcome && !isGone();
    if (hasBrokenOff)
        m_failure->present(Tone::Bad, m_outcome->error().message, m_outcome->error().detail);
    m_failureBar->setVisible(hasBrokenOff);
    m_follow->setEnabled(!m_outcome);
    m_save->setHasLog(hasText);
}

void LogsTab::presentAbsence()
{
    Placeholder::Content content;
    if (!m_job) {
        content = {Tr::tr("No job selected"), Tr::tr("Select a job to see its log.")};
    } else if (!canOpen()) {
        content = {Tr::tr("No log"), Tr::tr("This cluster does not offer logs.")};
    } else if (m_outcome && *m_outcome) {
        content = {Tr::tr("No output"), Tr::tr("The log ended with nothing in it.")};
    } else if (m_outcome) {
        content = {isGone() ? Tr::tr("No log") : Tr::tr("Cannot read the log"),
                   m_outcome->error().message,
                   m_outcome->error().detail,
                   {{Tr::tr("Try again"), [this] { restart(); }}}};
    } else if (!m_waitReason.isEmpty() && m_job->progress.state == JobState::Suspended) {
        content = {Tr::tr("Suspended"), Tr::tr("The job has no pods, and so no log, until it is resumed.")};
    } else if (!m_waitReason.isEmpty()) {
        content = {.title = Tr::tr("Waiting for the log"), .message = m_waitReason, .isBusy = true};
    } else if (m_streamOwner && m_hasWaitedForOutput && m_job->progress.state <= JobState::Running) {
        content = {Tr::tr("No output yet"), Tr::tr("Lines appear here as soon as the job prints them.")};
    } else {
        content = {.message = Tr::tr("Opening the log…"), .isBusy = true};
    }
    m_placeholder->present(content);
}

} // namespace gpuperch
