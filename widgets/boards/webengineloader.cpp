#include "widgets/boards/webengineloader.h"

#include "base/text.h"

#include <QLoggingCategory>
#include <QPluginLoader>

namespace gpuperch {

namespace {

QString webEnginePath()
{
    return QCoreApplication::applicationDirPath() + "/../lib/gpuperch/webengine"_L1;
}

} // namespace

bool hasWebEngine()
{
    return !QPluginLoader(webEnginePath()).fileName().isEmpty();
}

Result<WebEngine *> loadWebEngine()
{
    QPluginLoader loader(webEnginePath());
    // Qt WebEngine warns that it is loaded late, for which the plugin makes up.
    QLoggingCategory &qtsOwn = *QLoggingCategory::defaultCategory();
    const bool warns = qtsOwn.isWarningEnabled();
    qtsOwn.setEnabled(QtWarningMsg, false);
    auto *engine = qobject_cast<WebEngine *>(loader.instance());
    qtsOwn.setEnabled(QtWarningMsg, warns);
    if (!engine)
        return failure({Error::Incompatible,
                        Tr::tr("The built-in browser cannot be loaded. Use your own, or install gpuperch again."),
                        loader.errorString()});
    return engine;
}

} // namespace gpuperch
