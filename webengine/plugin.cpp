#include "webengine/chromiumpage.h"

// Qt calls this by itself only if the engine's library is loaded before the application object is made. It creates the
// OpenGL context that the engine shares with the window. The library exports it for Qt's own modules, in no header.
namespace QtWebEngineCore {
void initialize();
}

namespace gpuperch {

class WebEnginePlugin final : public QObject, public WebEngine
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID "local.gpuperch.WebEngine/1")
    Q_INTERFACES(gpuperch::WebEngine)

public:
    WebEnginePlugin() { QtWebEngineCore::initialize(); }

    [[nodiscard]] std::unique_ptr<WebPage> open(const WebPage::Setup &setup) override
    {
        return std::make_unique<ChromiumPage>(setup);
    }
};

} // namespace gpuperch

#include "plugin.moc"
