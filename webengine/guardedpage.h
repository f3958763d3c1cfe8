#pragma once

#include <QUrl>
#include <QWebEnginePage>

namespace gpuperch {

/// An untrusted web page. It reaches only `origin`, and leaves its tab only with the user's consent. `view` owns it.
class GuardedPage : public QWebEnginePage
{
    Q_OBJECT

public:
    /// Creates a profile that stores nothing. The first call starts the browser engine.
    [[nodiscard]] static std::unique_ptr<QWebEngineProfile> makeProfile(const QByteArray &engineFlags);

    /// `profile` must come from makeProfile(), outlive this page, and serve no other page.
    GuardedPage(QUrl origin, const QString &proxyLogin, QWebEngineProfile *profile, QWidget *view);

    /// Returns whether the user has clicked or typed in the page since the last call. A script can fake a click on a
    /// link, and could open dialogs without end, so each of those uses up a real gesture.
    [[nodiscard]] bool takeGesture();

signals:
    /// Emitted when the user follows an http or https link to another origin.
    void linkFollowed(const QUrl &url);
    void alerted(const QString &message);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;
    bool acceptNavigationRequest(const QUrl &url, NavigationType type, bool isMainFrame) override;
    void javaScriptAlert(const QUrl &, const QString &message) override;
    bool javaScriptConfirm(const QUrl &origin, const QString &message) override;
    bool javaScriptPrompt(const QUrl &origin, const QString &message, const QString &suggestion,
                          QString *answer) override;
    /// Drops console messages, so that text from the pod stays out of this program's log.
    void javaScriptConsoleMessage(JavaScriptConsoleMessageLevel, const QString &, int, const QString &) override {}

private:
    void leaveFor(const QUrl &url);

    const QUrl m_origin;
    bool m_hasGesture = false;
};

} // namespace gpuperch
