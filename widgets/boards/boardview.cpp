#include "widgets/boards/boardview.h"

#include "base/logging.h"
#include "widgets/boards/pageproxy.h"
#include "widgets/boards/webengineloader.h"
#include "widgets/look/controls.h"
#include "widgets/look/placeholder.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QShowEvent>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

// How often TensorBoard's server looks for new events. Its page refreshes no faster than every 30 s by itself.
constexpr auto refreshInterval = 5s;

// A page that has crashed this often, with no such calm between, waits for the user.
constexpr int maxCrashes = 3;
constexpr auto calmAfterCrash = 10min;

// TensorBoard keeps its settings in local storage, and has auto-refresh off by default.
constexpr auto seedSettings = R"(
    if (!localStorage.getItem('_tb_global_settings'))
        localStorage.setItem('_tb_global_settings', 
            JSON.stringify({autoReload: true, theme: '%1', timeSeriesSettingsPaneOpened: false}));
)"_L1;

// Unless the user has turned auto-refresh off in TensorBoard's own settings.
constexpr auto pressReload = R"(
    if (JSON.parse(localStorage.getItem('_tb_global_settings') ?? '{}').autoReload !== false)
        document.querySelector('app-header-reload button, #reload-button')?.click();
)"_L1;

// TensorBoard reads its theme only as it loads. Another kind of page may hold unsaved work, and is left alone.
constexpr auto changeTheme = R"(
    localStorage.setItem('_tb_global_settings',
        JSON.stringify({...JSON.parse(localStorage.getItem('_tb_global_settings') ?? '{}'), theme: '%1'}));
    if (document.querySelector('tb-webapp'))
        location.reload();
)"_L1;

QString boardTheme()
{
    return Theme::current().isDark ? u"dark"_s : u"light"_s;
}

} // namespace

BoardView::BoardView(const QUrl &url, const QColor &backdrop) : m_url(url), m_theme(boardTheme()), m_notice(new Notice)
{
    QVBoxLayout *layout = column({m_notice}, 0);
    fill(this, layout);
    if (!hasWebEngine()) {
        auto *explanation = new Placeholder;
        explanation->present({Tr::tr("The page is in your browser"),
                              Tr::tr("It is at %1 for as long as this tab stays open.")
                                  .arg(url.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery)),
                              {},
                              {{Tr::tr("Open it again"), [url] { QDesktopServices::openUrl(url); }}}});
        layout->addWidget(explanation, 1);
        m_opensInBrowser = true;
        return;
    }
    const Result<WebEngine *> engine = loadWebEngine();
    if (!engine) {
        qCWarning(lcWindow) << "The browser engine cannot be loaded:" << engine.error().detail;
        m_notice->present({.tone = Tone::Waiting,
                           .message = engine.error().message,
                           .offers = {{Tr::tr("Open it in the browser"), [url] { QDesktopServices::openUrl(url); }}}});
        layout->addStretch();
        return;
    }
    m_page = openPage(**engine, backdrop.isValid() ? backdrop : Theme::current().surface);
    layout->addWidget(m_page->widget(), 1);

    m_refreshing.setInterval(refreshInterval);
    connect(&m_refreshing, &QTimer::timeout, this, &BoardView::refresh);
    load();
}

BoardView::~BoardView() = default;

std::unique_ptr<WebPage> BoardView::openPage(WebEngine &engine, const QColor &backdrop)
{
    const auto noteLoading = [this](bool hasSucceeded) {
        m_needsLoad = !hasSucceeded;
        qCInfo(lcWindow) << (hasSucceeded ? "A web page has loaded." : "A web page has failed to load.");
    };
    const auto showAlert = [this](const QString &message) {
        m_notice->presentDismissible({.message = Tr::tr("The page says: %1").arg(oneLine(message, 400))});
    };
    const auto chooseFile = [this](const QString &suggestion) {
        return QFileDialog::getSaveFileName(this, Tr::tr("Save from TensorBoard"), suggestion);
    };
    const auto showSavingFault = [this](const QString &file, const QString &fault) {
        m_notice->presentDismissible({Tone::Bad, Tr::tr("%1 was not saved: %2.").arg(file, fault)});
    };
    return engine.open({.url = m_url,
                        .backdrop = backdrop,
                        .startScript = QString(seedSettings).arg(m_theme),
                        .engineFlags = PageProxy::instance().engineFlags(),
                        .proxyLogin = PageProxy::instance().issueProxyLogin(m_url, this),
                        .onLoaded = noteLoading,
                        .onCrashed = [this] { recover(); },
                        .onLinkFollowed = std::bind_front(&BoardView::offerLink, this),
                        .onAlert = showAlert,
                        .chooseFile = chooseFile,
                        .onSavingFailed = showSavingFault});
}

void BoardView::setServerAnswering(bool isAnswering)
{
    if (!m_page || isAnswering == m_refreshing.isActive())
        return;
    if (isAnswering)
        m_refreshing.start();
    else
        m_refreshing.stop();
    refresh();
}

void BoardView::reload()
{
    if (!m_page)
        return;
    m_crashes = 0;
    m_notice->hide();
    load();
}

void BoardView::load()
{
    m_needsLoad = false;
    m_page->load();
}

void BoardView::recover()
{
    m_crashes = m_calm.hasExpired() ? 1 : m_crashes + 1;
    m_calm.setRemainingTime(calmAfterCrash);
    if (m_crashes < maxCrashes) {
        m_notice->presentDismissible({Tone::Waiting, Tr::tr("The page crashed, and was loaded again.")});
        load();
        return;
    }
    m_notice->present({.tone = Tone::Bad,
                       .message = Tr::tr("The page keeps crashing. It may need more memory than this computer has "
                                         "free; try it in the browser."),
                       .offers = {{Tr::tr("Load it again"), [this] { reload(); }}}});
}

// Any click in the page could be made to lead anywhere, such as to another local port, so the address is shown first.
void BoardView::offerLink(const QUrl &url)
{
    const auto open = [this, url] {
        m_notice->hide();
        QDesktopServices::openUrl(url);
    };
    const QString address = url.toString(QUrl::FullyEncoded | QUrl::RemoveUserInfo);
    m_notice->presentDismissible({.message = Tr::tr("This link leads to %1").arg(oneLine(address, 200)),
                                  .offers = {{Tr::tr("Open it in the browser"), open}}});
}

void BoardView::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    if (std::exchange(m_opensInBrowser, false))
        QDesktopServices::openUrl(m_url);
    refresh();
}

void BoardView::changeEvent(QEvent *event)
{
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && m_page && m_theme != boardTheme()) {
        m_theme = boardTheme();
        m_page->run(QString(changeTheme).arg(m_theme));
    }
}

void BoardView::refresh()
{
    if (!m_refreshing.isActive() || !isVisible() || m_crashes >= maxCrashes)
        return;
    if (m_needsLoad)
        load();
    else if (!m_page->isLoading())
        m_page->run(pressReload);
}

} // namespace gpuperch
