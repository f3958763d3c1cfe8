#include "app/catalog.h"
#include "app/globaloptions.h"
#include "base/logging.h"
#include "models/storage/settingsfile.h"
#include "models/workspace/workspace.h"
#include "platform/interrupts.h"
#include "platform/process.h"
#include "widgets/look/controls.h"
#include "widgets/wall/walldisplay.h"
#include "widgets/window/mainwindow.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QDebug>

using namespace gpuperch;

namespace {

constexpr auto scaleVariable = "QT_SCALE_FACTOR";

Workspace::Request requestOf(const GlobalOptions &options)
{
    return {options.kubeconfig, options.context,  options.nameSpace,
            options.project,    options.contexts, options.allContexts};
}

/// Gives the exit status, or nothing if the program is to start again.
std::optional<int> runWindow(const GlobalOptions &options, Preferences &preferences, SettingsFile &settings)
{
    Catalog catalog(options.kubeconfig, options.readOnly, Catalog::DemoListing::Always);
    Workspace workspace(catalog, preferences);
    workspace.start(requestOf(options));
    MainWindow window(workspace);
    window.show();
    const auto complain = [&window](const QString &message) { inform(&window, Tr::tr("Settings"), message); };
    if (!settings.complaint().isEmpty())
        complain(settings.complaint());
    settings.whenSavingFails(&window, complain);

    bool restarts = false;
    QObject::connect(&window, &MainWindow::restartRequested, &window, [&restarts] { restarts = true; });
    const Interrupts interrupts;
    QObject::connect(&interrupts, &Interrupts::interrupted, &window, &QWidget::close);
    const int status = QApplication::exec();
    return restarts ? std::nullopt : std::optional(status);
}

int runWall(const GlobalOptions &options, Preferences &preferences)
{
    Catalog catalog(options.kubeconfig, true, Catalog::DemoListing::Always);
    Workspace workspace(catalog, preferences);
    workspace.start(requestOf(options));
    Theme::apply(preferences.appearance());
    WallDisplay wall(workspace);
    wall.showFullScreen();
    const Interrupts interrupts;
    QObject::connect(&interrupts, &Interrupts::interrupted, &wall, &QWidget::close);
    return QApplication::exec();
}

} // namespace

int main(int argc, char *argv[])
{
    prepareForWebEngine();
    returnLargeBuffersToSystem();
    nameApplication();
    SettingsFile settings;
    Preferences preferences(settings.settings());
    // Qt takes its scale once, at the start; but then it holds for everything, sharply, web pages too.
    const QByteArray ownScale = qEnvironmentVariableIsEmpty(scaleVariable) ? "1" : qgetenv(scaleVariable);
    qputenv(scaleVariable, QByteArray::number(ownScale.toDouble() * preferences.zoomPercent() / 100));
    const QApplication application(argc, argv);
    qputenv(scaleVariable, ownScale);
    QApplication::setDesktopFileName(u"gpuperch"_s);
    installTranslations();

    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOptions(GlobalOptions::options());
    const QCommandLineOption wall(u"wall"_s, Tr::tr("Show only the wall display."));
    parser.addOption(wall);
    parser.process(application);
    const Result<GlobalOptions> options = GlobalOptions::from(parser);
    if (!options) {
        qCritical().noquote() << options.error().message;
        return 2;
    }

    startLogging(options->verbose ? LogOutput::MemoryAndStandardError : LogOutput::Memory);
    if (parser.isSet(wall))
        return runWall(*options, preferences);
    if (const std::optional<int> status = runWindow(*options, preferences, settings))
        return *status;
    settings.save();
    qCritical().noquote()
        << replaceProcess(QApplication::applicationFilePath(), QApplication::arguments().mid(1)).message;
    return 1;
}
