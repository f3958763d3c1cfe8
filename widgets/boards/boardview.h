#pragma once

#include <QDeadlineTimer>
#include <QTimer>
#include <QUrl>
#include <QWidget>

#include <memory>

class QWebEngineProfile;
class QWebEngineView;

namespace gpuperch {

class Notice;

/// TensorBoard's page, or another of a job's. Making the first one starts the browser engine. The page comes from a
/// pod, so it gets a profile of its own that stores nothing, and can reach only the origin that it was opened on.
class BoardView : public QWidget
{
    Q_OBJECT

public:
    /// `backdrop` shows where the page paints nothing; by default it is the theme's.
    explicit BoardView(const QUrl &url, const QColor &backdrop = {});
    ~BoardView() override;

    /// While it is, the charts are refreshed; a page that failed to load is loaded again.
    void setServerAnswering(bool isAnswering);
    void reload();

protected:
    void showEvent(QShowEvent *event) override;

private:
    void refresh();
    void load();
    void recover();
    void offerLink(const QUrl &url);

    const QUrl m_url;
    // In this order: a page must go before its profile.
    std::unique_ptr<QWebEngineProfile> m_profile;
    std::unique_ptr<QWebEngineView> m_view;
    Notice *m_notice;
    QTimer m_refreshing;
    bool m_needsLoad = false;
    int m_crashes = 0;
    QDeadlineTimer m_calm;
};

} // namespace gpuperch
