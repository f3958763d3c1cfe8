#pragma once

#include <QStringList>

#include <functional>

class QObject;

namespace gpuperch::k8s {

/// Finds the folders in which to look for `program`, which also become its PATH. A desktop starts programs with a
/// shorter PATH than a terminal does, so the usual folders of such tools follow `path`; if none has it, the user's
/// shell is asked for its own.
void findPluginFolders(const QString &program, const QString &path, QObject *owner,
                       const std::function<void(const QStringList &)> &done);

} // namespace gpuperch::k8s
