#include "widgets/console/shelltab.h"

#include "widgets/console/shellsession.h"
#include "widgets/console/statusline.h"
#include "widgets/console/terminalview.h"
#include "widgets/look/controls.h"
#include "widgets/look/placeholder.h"

#include <QShowEvent>
#include <QStackedWidget>

namespace gpuperch {
namespace {

constexpr size_t maxShells = 8;

/// True once its terminal has more to tell than a placeholder would.
bool hasScreen(const ShellSession &session)
{
    const std::optional<Result<int>> &outcome = session.outcome();
    return session.hasStarted() && (!outcome || *outcome || !session.view()->text().isEmpty());
}

} // namespace

ShellTab::ShellTab()
    : m_placeholder(new Placeholder),
      m_pages(new QStackedWidget),
      m_choice(new PodChoice(PodChoice::Purpose::Shell)),
      m_status(new StatusLine),
      m_renew(makeButton(Tr::tr("New shell"), role::primary)),
      m_close(makeButton(Tr::tr("Close shell"))),
      m_toolbar(fill(new QWidget,
                     column({fill(new QWidget, row({m_choice, m_status, m_renew, m_close}, 6), 16, 4), makeRule()}, 0)))
{
    m_pages->addWidget(m_placeholder);
    QVBoxLayout *layout = column({m_toolbar}, 0);
    layout->addWidget(m_pages, 1);
    fill(this, layout);

    connect(m_choice, &PodChoice::chosen, this, &ShellTab::selectChosenPlace);
    connect(m_renew, &QPushButton::clicked, this, &ShellTab::open);
    connect(m_close, &QPushButton::clicked, this, [this] {
        discard(m_current);
        refresh();
    });
    refresh();
}

ShellTab::~ShellTab() = default;

void ShellTab::setJob(const std::shared_ptr<Cluster> &cluster, const JobPtr &job)
{
    const bool isSameJob = cluster == m_cluster && job && m_job && job->id == m_job->id;
    m_cluster = cluster;
    m_job = job;
    if (!isSameJob) {
        m_isExpected = false;
        ShellSession *latest = nullptr;
        for (const std::unique_ptr<ShellSession> &session : m_sessions) {
            if (job && session->job() == job->ref())
                latest = session.get();
        }
        select(latest);
    }
    m_choice->present(job, m_current ? m_current->place() : isSameJob ? m_choice->choice() : PodChoice::Choice());
    openIfExpected();
}

void ShellTab::closeShellsUnless(const std::function<bool(const Cluster &)> &isKept)
{
    if (m_current && !isKept(m_current->cluster()))
        m_current = nullptr;
    if (std::erase_if(m_sessions, [&isKept](const auto &each) { return !isKept(each->cluster()); }) > 0)
        refresh();
}

void ShellTab::showEvent(QShowEvent *event)
{
    if (event->spontaneous())
        return;
    m_isExpected = !m_current;
    if (m_current || canOpen())
        setFocus();
    openIfExpected();
}

bool ShellTab::canOpen() const
{
    return m_job && m_job->progress.state == JobState::Running && m_cluster && m_cluster->podAccess();
}

bool ShellTab::hasOpenShell() const
{
    return std::ranges::any_of(m_sessions, [](const auto &each) { return !each->outcome(); });
}

ShellSession *ShellTab::nextToClose() const
{
    if (m_sessions.size() < maxShells)
        return nullptr;
    const auto ended = std::ranges::find_if(m_sessions, [](const auto &each) { return each->outcome().has_value(); });
    return (ended == m_sessions.end() ? m_sessions.front() : *ended).get();
}

void ShellTab::select(ShellSession *session)
{
    m_current = session;
    std::ranges::stable_partition(m_sessions, [session](const auto &each) { return each.get() != session; });
}

void ShellTab::selectChosenPlace()
{
    const auto found = std::ranges::find_if(m_sessions, [this](const auto &each) {
        return each->job() == m_job->ref() && each->place() == m_choice->choice();
    });
    select(found == m_sessions.end() ? nullptr : found->get());
    m_isExpected = !m_current;
    setFocus();
    openIfExpected();
}

void ShellTab::openIfExpected()
{
    // Only a click may end a shell that still runs.
    const ShellSession *inTheWay = nextToClose();
    if (m_isExpected && isVisible() && canOpen() && (!inTheWay || inTheWay->outcome()))
        startSession();
    refresh();
}

void ShellTab::open()
{
    setFocus();
    startSession();
    refresh();
}

void ShellTab::startSession()
{
    m_isExpected = false;
    discard(m_current ? m_current : nextToClose());
    // A pod that has stopped was listed only for the sake of its old shell.
    const PodChoice::Choice wanted = m_choice->choice();
    const bool stillRuns = std::ranges::any_of(m_job->replicas, [&wanted](const Replica &replica) {
        return replica.title == wanted.replica && replica.progress.state == JobState::Running;
    });
    m_choice->present(m_job, stillRuns ? wanted : PodChoice::Choice());

    m_sessions.push_back(std::make_unique<ShellSession>(m_cluster, m_job->ref(), m_choice->choice()));
    m_current = m_sessions.back().get();
    m_pages->addWidget(m_current->view());
    connect(m_current, &ShellSession::changed, this, &ShellTab::refresh);
}

void ShellTab::discard(ShellSession *session)
{
    if (session == m_current)
        m_current = nullptr;
    std::erase_if(m_sessions, [session](const auto &each) { return each.get() == session; });
}

void ShellTab::refresh()
{
    const bool showsScreen = m_current && hasScreen(*m_current);
    m_toolbar->setVisible(showsScreen || (canOpen() && !m_choice->isHidden()));
    m_renew->setVisible(showsScreen && m_current->outcome() && canOpen());
    m_close->setVisible(showsScreen && !m_current->outcome());
    if (!showsScreen) {
        m_status->present(Tone::Neutral, {});
        presentAbsence();
        m_pages->setCurrentWidget(m_placeholder);
        return;
    }
    presentStatus();
    // The toolbar may just have appeared, and the shell should hear of one size only.
    layout()->activate();
    m_pages->setCurrentWidget(m_current->view());
    // The tab holds the focus for a terminal that is yet to come.
    if (hasFocus())
        m_current->view()->setFocus();
}

void ShellTab::presentAbsence()
{
    Placeholder::Content content;
    if (!m_job) {
        content = {Tr::tr("No job selected"), Tr::tr("Select a running job to open a shell in it.")};
    } else if (!m_cluster || !m_cluster->podAccess()) {
        content = {Tr::tr("No shell"), Tr::tr("This connection cannot run commands in jobs.")};
    } else if (m_current && !m_current->outcome()) {
        content = {.title = Tr::tr("Opening a shell"), .message = m_current->waitReason(), .isBusy = true};
    } else if (!canOpen()) {
        content = {Tr::tr("This job is not running"), hasEnded(m_job->progress.state)
                                                          ? Tr::tr("It has ended, so there is nowhere to open a shell.")
                                                          : Tr::tr("A shell can be opened while it runs.")};
    } else if (m_current) {
        const Error error = *m_current->outcome() ? Error() : m_current->outcome()->error();
        content = {
            Tr::tr("Cannot open a shell"), error.message, error.detail, {{Tr::tr("Try again"), [this] { open(); }}}};
    } else {
        content = {.title = Tr::tr("No shell open"),
                   .message = Tr::tr("Run commands inside %1.").arg(m_job->name),
                   .offers = {{Tr::tr("Open a shell"), [this] { open(); }}}};
        if (const ShellSession *inTheWay = nextToClose(); inTheWay && !inTheWay->outcome())
            content.detail = Tr::tr("%1 shells are open, which is the limit. Opening another closes the one in %2.")
                                 .arg(maxShells)
                                 .arg(inTheWay->job().name);
    }
    m_placeholder->present(content);
}

void ShellTab::presentStatus()
{
    const std::optional<Result<int>> &outcome = m_current->outcome();
    if (!outcome)
        m_status->present(Tone::Good, Tr::tr("Connected to %1").arg(m_job->name));
    else if (!*outcome)
        m_status->present(Tone::Bad, outcome->error().message, outcome->error().detail);
    else
        m_status->present(Tone::Neutral, Tr::tr("The shell ended with exit status %1").arg(**outcome));
}

} // namespace gpuperch
