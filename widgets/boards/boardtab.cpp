#include "widgets/boards/boardtab.h"

#include "widgets/boards/boardview.h"
#include "widgets/boards/stagelist.h"
#include "widgets/jobs/logdirdialog.h"
#include "widgets/look/controls.h"
#include "widgets/look/placeholder.h"

#include <QDesktopServices>
#include <QSizePolicy>
#include <QStackedWidget>

namespace gpuperch {
namespace {

using Stage = BoardSession::Stage;

QString titleOf(Stage stage)
{
    switch (stage) {
    case Stage::Locating:
        return Tr::tr("Connecting");
    case Stage::Scheduling:
        return Tr::tr("Waiting for a node");
    case Stage::Pulling:
        return Tr::tr("Pulling the image");
    case Stage::Starting:
        return Tr::tr("Starting TensorBoard");
    case Stage::NoData:
        return Tr::tr("Waiting for data");
    case Stage::Live:
        return Tr::tr("Connected");
    case Stage::Ended:
        return Tr::tr("Not connected");
    }
    Q_UNREACHABLE();
}

} // namespace

BoardTab::BoardTab(SavedBoard board, ClusterSource openCluster)
    : m_board(std::move(board)),
      m_openCluster(std::move(openCluster)),
      m_dot(new StatusDot),
      m_state(makeLabel()),
      m_address(makeLabel({}, role::muted)),
      m_logDir(makeIconButton(u"folder2"_s, Tr::tr("Change the logs directory"))),
      m_reload(makeIconButton(u"arrow-clockwise"_s, Tr::tr("Reload the page"))),
      m_browser(makeButton(Tr::tr("Open in browser"), role::flat, icon(u"muted/box-arrow-up-right"_s))),
      m_stages(new StageList),
      m_waiting(new Placeholder(m_stages)),
      m_pages(new QStackedWidget)
{
    m_pages->addWidget(m_waiting);
    QVBoxLayout *layout = column({makeHeader(), makeRule()}, 0);
    layout->addWidget(m_pages, 1);
    fill(this, layout);
    // Or the focus would land on the first of the header's buttons, which would look chosen.
    setFocusPolicy(Qt::TabFocus);
    revive();
}

BoardTab::~BoardTab() = default;

bool BoardTab::isForwarding() const
{
    return m_session && m_session->status().stage != Stage::Ended;
}

void BoardTab::revive()
{
    if (isForwarding())
        return;
    m_session.reset();
    const Result<void> opened = openSession();
    m_openError = opened ? std::nullopt : std::optional(opened.error());
    refresh();
}

QWidget *BoardTab::makeHeader()
{
    m_state->setObjectName("boardState");
    m_state->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_address->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_reload->setShortcut(QKeySequence::Refresh);
    connect(m_logDir, &QPushButton::clicked, this, &BoardTab::changeLogDir);
    connect(m_reload, &QPushButton::clicked, this, [this] { m_view->reload(); });
    connect(m_browser, &QPushButton::clicked, this, [this] { QDesktopServices::openUrl(m_session->url()); });

    QHBoxLayout *header = row({m_dot, m_state, m_address, m_logDir, m_reload, m_browser}, 6);
    header->setStretchFactor(m_state, 1);
    return fill(new QWidget, header, 16, 4);
}

Result<void> BoardTab::openSession()
{
    const Result<std::shared_ptr<Cluster>> cluster = m_openCluster();
    if (!cluster)
        return failure(cluster.error());
    m_cluster = *cluster;
    Forwards *forwards = m_cluster->forwards();
    if (!forwards)
        return failure({Error::Refused, Tr::tr("This kind of cluster cannot forward ports.")});

    Result<Forward *> forward = forwards->toBoard(m_board.job, m_board.localPort, nullptr);
    if (!forward && m_board.localPort != 0)
        forward = forwards->toBoard(m_board.job, 0, nullptr);
    return forward.map([this](Forward *opened) {
        m_board.localPort = opened->localPort();
        m_session = std::make_unique<BoardSession>(opened);
        connect(m_session.get(), &BoardSession::statusChanged, this, &BoardTab::refresh);
    });
}

void BoardTab::refresh()
{
    const BoardSession::Status status =
        m_session ? m_session->status() : BoardSession::Status{Stage::Ended, {}, m_openError};
    // A page that is open stays through an interruption, with its charts as they were, but not past its data's end.
    if (m_view
        && (status.stage == Stage::Ended
            || (status.isAnswering() && (m_viewedLogDir != m_session->logDir() || m_viewedUrl != m_session->url()))))
        std::exchange(m_view, nullptr)->deleteLater();
    if (!m_view && status.stage == Stage::Live)
        showPage();
    if (m_view)
        m_view->setServerAnswering(status.stage == Stage::Live);
    else
        presentWaiting(status);

    const QString reason = status.error ? status.error->message : status.message;
    if (status.stage == Stage::Live)
        m_state->setText(Tr::tr("Connected · %1").arg(m_session->logDir()));
    else if (m_view)
        m_state->setText(status.isAnswering() ? reason : Tr::tr("Reconnecting · %1").arg(oneLine(reason)));
    else
        m_state->setText(titleOf(status.stage));
    m_state->setToolTip(plainToolTip(status.error ? (reason + u'\n' + status.error->detail).trimmed() : QString()));
    m_dot->setTone(status.stage == Stage::Live ? Tone::Good : status.error ? Tone::Bad : Tone::Waiting);
    m_address->setText(isForwarding() ? m_session->url().toString() : QString());
    m_logDir->setVisible(canChangeLogDir());
    m_reload->setEnabled(m_view && status.isAnswering());
    m_browser->setEnabled(status.isAnswering());
    emit changed();
}

void BoardTab::presentWaiting(const BoardSession::Status &status)
{
    Placeholder::Content content{titleOf(status.stage), status.error ? status.error->message : status.message,
                                 status.error ? status.error->detail : QString()};
    if (status.stage == Stage::Ended) {
        content.offers.append({Tr::tr("Connect again"), [this] { revive(); }});
    } else if (status.stage == Stage::NoData) {
        if (!status.error)
            content.detail = Tr::tr("The charts open as soon as the job writes there. A job submitted with TensorBoard "
                                    "finds this path in TENSORBOARD_LOG_DIR.");
        if (canChangeLogDir())
            content.offers.append({Tr::tr("Change the logs directory…"), [this] { changeLogDir(); }});
        content.offers.append({Tr::tr("Show TensorBoard anyway"), [this] {
                                   showPage();
                                   refresh();
                               }});
    }
    content.isBusy = content.offers.isEmpty() && !status.error;
    m_stages->setStage(status.stage, status.error.has_value());
    m_stages->setVisible(status.stage != Stage::Ended);
    m_waiting->present(content);
    m_pages->setCurrentWidget(m_waiting);
}

void BoardTab::showPage()
{
    m_viewedUrl = m_session->url();
    m_view = new BoardView(m_viewedUrl);
    m_viewedLogDir = m_session->logDir();
    m_pages->addWidget(m_view);
    m_pages->setCurrentWidget(m_view);
}

bool BoardTab::canChangeLogDir() const
{
    return isForwarding() && m_cluster->control() && m_session->belongsToJob();
}

void BoardTab::changeLogDir()
{
    askForLogDir(m_cluster, m_board.job, m_session->logDir(), this);
}

} // namespace gpuperch
