#pragma once

#include <QUrl>
#include <QWebEnginePage>

namespace gpuperch {

/// A page that is not trusted. It reaches only `origin`, and gets out of its tab only by the user's leave.
class GuardedPage : public QWebEnginePage
{
    Q_OBJECT

public:
    /// One that stores nothing. The first starts the browser engine.
    [[nodiscard]] static std::unique_ptr<QWebEngineProfile> makeProfile();

    /// `profile` is from makeProfile(), and serves no other page.
    GuardedPage(QUrl origin, QWebEngineProfile *profile, QWidget *view);

    /// Whether the user has clicked or typed in the page since this last said so. A script can fake a link's click,
    /// and could open dialogs without end, so each of those uses up a real one.
    [[nodiscard]] bool takeGesture();

signals:
    /// The user followed an http or https link to another origin.
    void linkFollowed(const QUrl &url);
    void alerted(const QString &message);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;
    bool acceptNavigationRequest(const QUrl &url, NavigationType type, bool isMainFrame) override;
    void javaScriptAlert(const QUrl &, const QString &message) override;
    bool javaScriptConfirm(const QUrl &origin, const QString &message) override;
    bool javaScriptPrompt(const QUrl &origin, const QString &message, const QString &suggestion,
                          QString *answer) override;
    /// The pod's text has no place in this program's log.
    void javaScriptConsoleMessage(JavaScriptConsoleMessageLevel, const QString &, int, const QString &) override {}

private:
    void leaveFor(const QUrl &url);

    const QUrl m_origin;
    bool m_hasGesture = false;
};

} // namespace gpuperch
