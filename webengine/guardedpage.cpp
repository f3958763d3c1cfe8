#include "webengine/guardedpage.h"

#include <QAuthenticator>
#include <QChildEvent>
#include <QWebEngineNewWindowRequest>
#include <QWebEngineProfile>
#include <QWebEngineSettings>
#include <QWebEngineUrlRequestInterceptor>
#include <QWidget>

using namespace Qt::StringLiterals;

namespace gpuperch {

namespace {

bool isSameOrigin(const QUrl &left, const QUrl &right)
{
    const int usualPort = left.scheme() == u"https" ? 443 : 80;
    return left.scheme() == right.scheme() && left.host() == right.host()
           && left.port(usualPort) == right.port(usualPort);
}

bool isOfOrigin(QUrl url, const QUrl &origin)
{
    // A page's sockets have its origin too.
    url.setScheme(url.scheme().replace("ws"_L1, "http"_L1));
    return isSameOrigin(url, origin) || url.scheme() == u"data" || url.scheme() == u"blob" || url.scheme() == u"about";
}

class OriginGuard : public QWebEngineUrlRequestInterceptor
{
public:
    OriginGuard(QUrl origin, QObject *parent) : QWebEngineUrlRequestInterceptor(parent), m_origin(std::move(origin)) {}

    void interceptRequest(QWebEngineUrlRequestInfo &request) override
    {
        request.block(!isOfOrigin(request.requestUrl(), m_origin));
    }

private:
    QUrl m_origin;
};

} // namespace

std::unique_ptr<QWebEngineProfile> GuardedPage::makeProfile(const QByteArray &engineFlags)
{
    // Only for this moment, since a browser that is started from here would obey them too.
    constexpr auto variable = "QTWEBENGINE_CHROMIUM_FLAGS";
    const QByteArray usersFlags = qgetenv(variable);
    qputenv(variable, usersFlags + ' ' + engineFlags);
    auto profile = std::make_unique<QWebEngineProfile>();
    qputenv(variable, usersFlags);
    return profile;
}

GuardedPage::GuardedPage(QUrl origin, const QString &proxyLogin, QWebEngineProfile *profile, QWidget *view)
    : QWebEnginePage(profile, view), m_origin(std::move(origin))
{
    profile->setUrlRequestInterceptor(new OriginGuard(m_origin, profile));
    connect(this, &QWebEnginePage::proxyAuthenticationRequired, this,
            [proxyLogin](const QUrl &, QAuthenticator *login) { login->setUser(proxyLogin); });
    settings()->setUnknownUrlSchemePolicy(QWebEngineSettings::DisallowUnknownUrlSchemes);
    // Or a file that is dropped on the page would be opened.
    settings()->setAttribute(QWebEngineSettings::NavigateOnDropEnabled, false);
    view->installEventFilter(this);
    connect(this, &QWebEnginePage::newWindowRequested, this, [this](QWebEngineNewWindowRequest &request) {
        // The browser would not be logged in.
        if (isSameOrigin(request.requestedUrl(), m_origin))
            request.openIn(this);
        else
            leaveFor(request.requestedUrl());
    });
}

bool GuardedPage::takeGesture()
{
    return std::exchange(m_hasGesture, false);
}

bool GuardedPage::eventFilter(QObject *watched, QEvent *event)
{
    // Input goes to a child of the view, which each render process gets afresh.
    if (event->type() == QEvent::ChildAdded && watched == parent())
        static_cast<QChildEvent *>(event)->child()->installEventFilter(this);
    else if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::KeyPress
             || event->type() == QEvent::TouchBegin)
        m_hasGesture = true;
    return QWebEnginePage::eventFilter(watched, event);
}

bool GuardedPage::acceptNavigationRequest(const QUrl &url, NavigationType type, bool isMainFrame)
{
    if (isMainFrame ? isSameOrigin(url, m_origin) : isOfOrigin(url, m_origin))
        return true;
    if (type == NavigationTypeLinkClicked)
        leaveFor(url);
    return false;
}

void GuardedPage::javaScriptAlert(const QUrl &, const QString &message)
{
    emit alerted(message);
}

bool GuardedPage::javaScriptConfirm(const QUrl &origin, const QString &message)
{
    return takeGesture() && QWebEnginePage::javaScriptConfirm(origin, message);
}

bool GuardedPage::javaScriptPrompt(const QUrl &origin, const QString &message, const QString &suggestion,
                                   QString *answer)
{
    return takeGesture() && QWebEnginePage::javaScriptPrompt(origin, message, suggestion, answer);
}

void GuardedPage::leaveFor(const QUrl &url)
{
    if ((url.scheme() == u"https" || url.scheme() == u"http") && takeGesture())
        emit linkFollowed(url);
}

} // namespace gpuperch
