#pragma once

#include "base/result.h"

class QCommandLineParser;

namespace gpuperch {

/// The options that both programs take.
struct GlobalOptions
{
    QString kubeconfig;
    QString context;
    QString nameSpace;
    QString project;
    bool readOnly = false;
    bool verbose = false;

    static void addTo(QCommandLineParser &parser);
    [[nodiscard]] static Result<GlobalOptions> from(const QCommandLineParser &parser);
};

void nameApplication();
/// Returns the path of a file or folder that is installed with the programs, such as the demo.
[[nodiscard]] QString dataPath(const QString &name);
/// Installs the translations for the user's language, if there are any.
void installTranslations();

} // namespace gpuperch
