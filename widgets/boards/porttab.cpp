#include "widgets/boards/porttab.h"

#include "base/text.h"
#include "widgets/boards/boardview.h"
#include "widgets/look/controls.h"
#include "widgets/look/placeholder.h"

#include <QClipboard>
#include <QDesktopServices>
#include <QGuiApplication>
#include <QStackedWidget>

namespace gpuperch {

PortTab::PortTab(const Result<std::shared_ptr<Cluster>> &cluster, JobRef job, quint16 port)
    : m_job(std::move(job)),
      m_port(port),
      m_cluster(cluster.value_or(nullptr)),
      m_dot(new StatusDot),
      m_state(makeParagraph()),
      m_reload(makeIconButton(u"arrow-clockwise"_s, Tr::tr("Load the first page again"))),
      m_browser(makeButton(Tr::tr("Open in browser"), role::flat, icon(u"muted/box-arrow-up-right"_s))),
      m_waiting(new Placeholder),
      m_pages(new QStackedWidget)
{
    connect(m_reload, &QPushButton::clicked, this, [this] { m_view->reload(); });
    connect(m_browser, &QPushButton::clicked, this, [this] { QDesktopServices::openUrl(m_viewedUrl); });
    QHBoxLayout *header = row({m_dot, m_state, m_reload, m_browser}, 6);
    header->setStretchFactor(m_state, 1);
    m_pages->addWidget(m_waiting);
    QVBoxLayout *layout = column({fill(new QWidget, header, 16, 4), makeRule()}, 0);
    layout->addWidget(m_pages, 1);
    fill(this, layout);
    setFocusPolicy(Qt::TabFocus);

    const Result<Forward *> forward =
        cluster.and_then([this](const auto &open) { return open->forwards()->toPort(m_job, 0, m_port, nullptr); });
    if (!forward) {
        m_reload->hide();
        m_browser->hide();
        m_waiting->present({Tr::tr("Not connected"), forward.error().message, forward.error().detail});
        return;
    }
    m_session = std::make_unique<PortSession>(*forward);
    connect(m_session.get(), &PortSession::changed, this, &PortTab::refresh);
    refresh();
}

PortTab::~PortTab() = default;

bool PortTab::isForwarding() const
{
    return m_session && m_session->stage() != PortSession::Stage::Ended;
}

void PortTab::refresh()
{
    using enum PortSession::Stage;
    const PortSession::Stage stage = m_session->stage();
    // The page stays through an interruption, since it may hold unsaved work. A new pod has a new token.
    if (stage == Web && m_viewedUrl != m_session->url()) {
        delete m_view;
        m_viewedUrl = m_session->url();
        m_view = new BoardView(m_viewedUrl, Qt::white);
        m_pages->setCurrentIndex(m_pages->addWidget(m_view));
    }
    if (!m_view)
        presentWaiting();

    const bool isOpen = stage == Web || stage == NotWeb;
    const QString reason = m_session->error() ? m_session->error()->message : m_session->forwardStatus().message;
    if (isOpen)
        m_state->setText(Tr::tr("Connected · %1 → port %2").arg(m_session->address()).arg(m_port));
    else
        m_state->setText(((stage == Ended ? Tr::tr("Not connected.") : Tr::tr("Connecting.")) + u' '
                          + (m_view ? oneLine(reason, 200) : QString()))
                             .trimmed());
    m_dot->setTone(isOpen ? Tone::Good : m_session->error() ? Tone::Bad : Tone::Waiting);
    m_reload->setEnabled(stage == Web);
    m_browser->setEnabled(stage == Web);
    emit changed();
}

void PortTab::presentWaiting()
{
    using enum PortSession::Stage;
    if (const std::optional<Error> error = m_session->error()) {
        m_waiting->present({Tr::tr("Not connected"), error->message, error->detail});
    } else if (m_session->stage() == NotWeb) {
        m_waiting->present(
            {Tr::tr("Forwarding from %1").arg(m_session->address()),
             Tr::tr("Port %1 serves no web page. Point your own program at this address while this tab is open.")
                 .arg(m_port),
             {},
             {{Tr::tr("Copy the address"), [this] { QGuiApplication::clipboard()->setText(m_session->address()); }}}});
    } else if (m_session->stage() == Silent) {
        m_waiting->present({.title = Tr::tr("Waiting for port %1").arg(m_port),
                            .message = Tr::tr("The job runs, but nothing answers on this port yet."),
                            .isBusy = true});
    } else {
        m_waiting->present({.title = Tr::tr("Waiting for %1").arg(m_job.name),
                            .message = m_session->forwardStatus().message,
                            .isBusy = true});
    }
}

} // namespace gpuperch
