#pragma once

#include <QDeadlineTimer>
#include <QTimer>
#include <QUrl>
#include <QWidget>

#include <memory>

namespace gpuperch {

class Notice;
class WebEngine;
class WebPage;

/// Shows TensorBoard or another web page of a job. Creating the first view starts the browser engine. The page comes
/// from a pod, so it gets its own profile that stores nothing, and can reach only the origin that it was opened on.
class BoardView : public QWidget
{
    Q_OBJECT

public:
    /// `backdrop` shows where the page paints nothing; by default it is the theme's.
    explicit BoardView(const QUrl &url, const QColor &backdrop = {});
    ~BoardView() override;

    /// While `isAnswering` is true, the charts are refreshed and a page that failed to load is loaded again.
    void setServerAnswering(bool isAnswering);
    void reload();

protected:
    void showEvent(QShowEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    [[nodiscard]] std::unique_ptr<WebPage> openPage(WebEngine &engine, const QColor &backdrop);
    void refresh();
    void load();
    void recover();
    void offerLink(const QUrl &url);

    const QUrl m_url;
    QString m_theme;
    Notice *m_notice;
    QTimer m_refreshing;
    bool m_opensInBrowser = false; ///< There is no engine, and the user's browser has yet to be given the page.
    bool m_needsLoad = false;
    int m_crashes = 0;
    QDeadlineTimer m_calm;
    std::unique_ptr<WebPage> m_page; ///< Null if the engine cannot be loaded. It goes first, since it calls back.
};

} // namespace gpuperch
