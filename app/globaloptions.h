#pragma once

#include "base/result.h"

#include <QStringList>

class QCommandLineOption;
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
    /// What --contexts names, and then a cluster that was given by its address beside either option.
    QStringList contexts;
    bool allContexts = false;

    /// Returns whether --contexts or --all-contexts was given, even if that comes to one cluster.
    [[nodiscard]] bool choosesSeveral() const { return allContexts || !contexts.isEmpty(); }

    [[nodiscard]] static QList<QCommandLineOption> options();
    [[nodiscard]] static Result<GlobalOptions> from(const QCommandLineParser &parser);
};

void nameApplication();
/// Returns the path of a file or folder that is installed with the programs, such as the demo.
[[nodiscard]] QString dataPath(const QString &name);
/// Installs the translations for the user's language, if there are any.
void installTranslations();

} // namespace gpuperch
