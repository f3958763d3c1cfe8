#include "widgets/boards/boardview.h"

#include "widgets/boards/guardedpage.h"
#include "widgets/look/controls.h"
#include "widgets/look/notice.h"

#include <QDesktopServices>
#include <QDir>
#include <QFileDialog>
#include <QShowEvent>
#include <QUuid>
#include <QWebEngineDownloadRequest>
#include <QWebEngineProfile>
#include <QWebEngineScript>
#include <QWebEngineScriptCollection>
#include <QWebEngineView>

#include <filesystem>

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

// It goes to another name first, so that one which fails leaves the file that was there.
void askWhereToSave(QWidget *parent, QWebEngineDownloadRequest *download, Notice *notice)
{
    const QString suggestion = QDir(download->downloadDirectory()).filePath(download->downloadFileName());
    const QFileInfo target(QFileDialog::getSaveFileName(parent, Tr::tr("Save from TensorBoard"), suggestion));
    if (target.fileName().isEmpty())
        return;
    download->setDownloadDirectory(target.absolutePath());
    download->setDownloadFileName(".gpuperch-"_L1 + QUuid::createUuid().toString(QUuid::Id128));
    QObject::connect(download, &QWebEngineDownloadRequest::stateChanged, notice, [download, target, notice] {
        if (download->state() <= QWebEngineDownloadRequest::DownloadInProgress)
            return;
        QFile arrived(target.dir().filePath(download->downloadFileName()));
        QString fault = download->interruptReasonString();
        if (download->state() == QWebEngineDownloadRequest::DownloadCompleted) {
            std::error_code error;
            std::filesystem::rename(arrived.filesystemFileName(), target.filesystemAbsoluteFilePath(), error);
            if (!error)
                return;
            fault = QString::fromLocal8Bit(error.message().c_str());
        }
        arrived.remove();
        notice->presentDismissible({Tone::Bad, Tr::tr("%1 was not saved: %2.").arg(target.filePath(), fault)});
    });
    download->accept();
}

} // namespace

BoardView::BoardView(const QUrl &url, const QColor &backdrop)
    : m_url(url),
      m_profile(GuardedPage::makeProfile()),
      m_view(std::make_unique<QWebEngineView>()),
      m_notice(new Notice)
{
    QWebEngineScript settings;
    settings.setInjectionPoint(QWebEngineScript::DocumentCreation);
    settings.setSourceCode(QString(seedSettings).arg(Theme::current().isDark ? "dark"_L1 : "light"_L1));
    auto *page = new GuardedPage(url, m_profile.get(), m_view.get());
    page->scripts().insert(settings);
    page->setBackgroundColor(backdrop.isValid() ? backdrop : Theme::current().surface);
    connect(page, &QWebEnginePage::loadFinished, this, [this](bool loaded) { m_needsLoad = !loaded; });
    connect(page, &QWebEnginePage::renderProcessTerminated, this, &BoardView::recover, Qt::QueuedConnection);
    connect(page, &GuardedPage::linkFollowed, this, &BoardView::offerLink);
    connect(page, &GuardedPage::alerted, this, [this](const QString &message) {
        m_notice->presentDismissible({.message = Tr::tr("The page says: %1").arg(oneLine(message, 400))});
    });
    connect(m_profile.get(), &QWebEngineProfile::downloadRequested, this,
            [this, page](QWebEngineDownloadRequest *download) {
                if (download->isSavePageDownload() || page->takeGesture())
                    askWhereToSave(this, download, m_notice);
            });
    m_view->setPage(page);
    QVBoxLayout *layout = column({m_notice}, 0);
    layout->addWidget(m_view.get(), 1);
    fill(this, layout);

    m_refreshing.setInterval(refreshInterval);
    connect(&m_refreshing, &QTimer::timeout, this, &BoardView::refresh);
    load();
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
    m_crashes = 0;
    m_notice->hide();
    load();
}

void BoardView::load()
{
    m_needsLoad = false;
    m_view->load(m_url);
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
    refresh();
}

void BoardView::refresh()
{
    if (!m_refreshing.isActive() || !isVisible() || m_crashes >= maxCrashes)
        return;
    if (m_needsLoad)
        load();
    else if (!m_view->page()->isLoading())
        m_view->page()->runJavaScript(pressReload, QWebEngineScript::ApplicationWorld);
}

} // namespace gpuperch
