#include "webengine/chromiumpage.h"

#include "webengine/guardedpage.h"

#include <QDir>
#include <QUuid>
#include <QWebEngineDownloadRequest>
#include <QWebEngineScript>
#include <QWebEngineScriptCollection>

#include <filesystem>

using namespace Qt::StringLiterals;

namespace gpuperch {

ChromiumPage::ChromiumPage(Setup setup)
    : m_setup(std::move(setup)),
      m_profile(GuardedPage::makeProfile(m_setup.engineFlags)),
      m_view(std::make_unique<QWebEngineView>())
{
    QWebEngineScript script;
    script.setInjectionPoint(QWebEngineScript::DocumentCreation);
    script.setSourceCode(m_setup.startScript);
    auto *page = new GuardedPage(m_setup.url, m_setup.proxyLogin, m_profile.get(), m_view.get());
    page->scripts().insert(script);
    page->setBackgroundColor(m_setup.backdrop);
    QObject::connect(page, &QWebEnginePage::loadFinished, m_view.get(), m_setup.onLoaded);
    QObject::connect(page, &QWebEnginePage::renderProcessTerminated, m_view.get(), m_setup.onCrashed,
                     Qt::QueuedConnection);
    QObject::connect(page, &GuardedPage::linkFollowed, m_view.get(), m_setup.onLinkFollowed);
    QObject::connect(page, &GuardedPage::alerted, m_view.get(), m_setup.onAlert);
    QObject::connect(m_profile.get(), &QWebEngineProfile::downloadRequested, page,
                     [this, page](QWebEngineDownloadRequest *download) {
                         if (download->isSavePageDownload() || page->takeGesture())
                             save(download);
                     });
    m_view->setPage(page);
}

void ChromiumPage::run(const QString &script)
{
    m_view->page()->runJavaScript(script, QWebEngineScript::ApplicationWorld);
}

// It goes to another name first, so that one which fails leaves the file that was there.
void ChromiumPage::save(QWebEngineDownloadRequest *download)
{
    const QString suggestion = QDir(download->downloadDirectory()).filePath(download->downloadFileName());
    const QFileInfo target(m_setup.chooseFile(suggestion));
    if (target.fileName().isEmpty())
        return;
    download->setDownloadDirectory(target.absolutePath());
    download->setDownloadFileName(".gpuperch-"_L1 + QUuid::createUuid().toString(QUuid::Id128));
    const auto conclude = [download, target, onFailure = m_setup.onSavingFailed] {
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
        onFailure(target.filePath(), fault);
    };
    QObject::connect(download, &QWebEngineDownloadRequest::stateChanged, download, conclude);
    download->accept();
}

} // namespace gpuperch
