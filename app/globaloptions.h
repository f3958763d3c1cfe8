#pragma once

#include "models/result.h"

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

    static void addTo(QCommandLineParser &parser);
    [[nodiscard]] static Result<GlobalOptions> from(const QCommandLineParser &parser);
};

void nameApplication();

} // namespace gpuperch
