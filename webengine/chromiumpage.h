#pragma once

#include "widgets/boards/webpage.h"

#include <QWebEngineProfile>
#include <QWebEngineView>

namespace gpuperch {

/// A WebPage in Qt WebEngine. Creating the first one starts the engine.
class ChromiumPage final : public WebPage
{
public:
    explicit ChromiumPage(Setup setup);

    [[nodiscard]] QWidget *widget() const override { return m_view.get(); }
    void load() override { m_view->load(m_setup.url); }
    [[nodiscard]] bool isLoading() const override { return m_view->page()->isLoading(); }
    void run(const QString &script) override;

private:
    void save(QWebEngineDownloadRequest *download);

    const Setup m_setup;
    // The profile is declared first, because a page must be destroyed before its profile.
    std::unique_ptr<QWebEngineProfile> m_profile;
    std::unique_ptr<QWebEngineView> m_view;
};

} // namespace gpuperch
