#include "widgets/board/boardview.h"

#include "widgets/look/controls.h"

#include <QDesktopServices>
#include <QDir>
#include <QFileDialog>
#include <QShowEvent>
#include <QWebEngineDownloadRequest>
#include <QWebEngineNewWindowRequest>
#include <QWebEnginePage>
#include <QWebEngineProfile>
#include <QWebEngineScript>
#include <QWebEngineScriptCollection>
#include <QWebEngineUrlRequestInterceptor>
#include <QWebEngineView>

using namespace std::chrono_literals;

namespace gpuperch {
namespace {

// How often TensorBoard's server looks for new events. Its page refreshes no faster than every 30 s by itself.
constexpr auto refreshInterval = 5s;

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

bool isSameOrigin(const QUrl &left, const QUrl &right)
{
    const int usualPort = left.scheme() == u"https" ? 443 : 80;
    return left.scheme() == right.scheme() && left.host() == right.host()
           && left.port(usualPort) == right.port(usualPort);
}

void openInBrowser(const QUrl &url)
{
    if (url.scheme() == u"https" || url.scheme() == u"http")
        QDesktopServices::openUrl(url);
}

class OriginGuard : public QWebEngineUrlRequestInterceptor
{
public:
    OriginGuard(QUrl origin, QObject *parent) : QWebEngineUrlRequestInterceptor(parent), m_origin(std::move(origin)) {}

    void interceptRequest(QWebEngineUrlRequestInfo &request) override
    {
        QUrl url = request.requestUrl();
        // A page's sockets have its origin too.
        url.setScheme(url.scheme().replace("ws"_L1, "http"_L1));
        request.block(!isSameOrigin(url, m_origin) && url.scheme() != u"data" && url.scheme() != u"blob");
    }

private:
    QUrl m_origin;
};

class BoardPage : public QWebEnginePage
{
public:
    BoardPage(QUrl origin, QWebEngineProfile *profile, QObject *parent)
        : QWebEnginePage(profile, parent), m_origin(std::move(origin))
    {
        connect(this, &QWebEnginePage::newWindowRequested, this, [this](QWebEngineNewWindowRequest &request) {
            // The browser would not be logged in.
            if (isSameOrigin(request.requestedUrl(), m_origin))
                request.openIn(this);
            else if (request.isUserInitiated())
                openInBrowser(request.requestedUrl());
        });
    }

protected:
    bool acceptNavigationRequest(const QUrl &url, NavigationType type, bool isMainFrame) override
    {
        if (!isMainFrame || isSameOrigin(url, m_origin))
            return true;
        if (type == NavigationTypeLinkClicked)
            openInBrowser(url);
        return false;
    }

    // The pod's text has no place in this program's log.
    void javaScriptConsoleMessage(JavaScriptConsoleMessageLevel, const QString &, int, const QString &) override {}

private:
    QUrl m_origin;
};

void askWhereToSave(QWidget *parent, QWebEngineDownloadRequest *download)
{
    const QString suggestion = QDir(download->downloadDirectory()).filePath(download->downloadFileName());
    const QFileInfo target(QFileDialog::getSaveFileName(parent, Tr::tr("Save from TensorBoard"), suggestion));
    if (target.fileName().isEmpty())
        return;
    download->setDownloadDirectory(target.absolutePath());
    download->setDownloadFileName(target.fileName());
    download->accept();
}

} // namespace

BoardView::BoardView(const QUrl &url, const QColor &backdrop)
    : m_url(url), m_profile(std::make_unique<QWebEngineProfile>()), m_view(std::make_unique<QWebEngineView>())
{
    m_profile->setUrlRequestInterceptor(new OriginGuard(url, m_profile.get()));
    connect(m_profile.get(), &QWebEngineProfile::downloadRequested, this, std::bind_front(askWhereToSave, this));

    QWebEngineScript settings;
    settings.setInjectionPoint(QWebEngineScript::DocumentCreation);
    settings.setSourceCode(QString(seedSettings).arg(Theme::current().isDark ? "dark"_L1 : "light"_L1));
    auto *page = new BoardPage(url, m_profile.get(), m_view.get());
    page->scripts().insert(settings);
    page->setBackgroundColor(backdrop.isValid() ? backdrop : Theme::current().surface);
    connect(page, &QWebEnginePage::loadFinished, this, [this](bool loaded) { m_needsLoad = !loaded; });
    connect(page, &QWebEnginePage::renderProcessTerminated, this, [this] { m_needsLoad = true; });
    m_view->setPage(page);
    fill(this, row({m_view.get()}));

    m_refreshing.setInterval(refreshInterval);
    connect(&m_refreshing, &QTimer::timeout, this, &BoardView::refresh);
    reload();
}

BoardView::~BoardView() = default;

void BoardView::setServerAnswering(bool isAnswering)
{
    if (isAnswering == m_refreshing.isActive())
        return;
    if (isAnswering)
        m_refreshing.start();
    else
        m_refreshing.stop();
    refresh();
}

void BoardView::reload()
{
    m_needsLoad = false;
    m_view->load(m_url);
}

void BoardView::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    refresh();
}

void BoardView::refresh()
{
    if (!m_refreshing.isActive() || !isVisible())
        return;
    if (m_needsLoad)
        reload();
    else if (!m_view->page()->isLoading())
        m_view->page()->runJavaScript(pressReload, QWebEngineScript::ApplicationWorld);
}

} // namespace gpuperch
