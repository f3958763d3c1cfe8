#pragma once

#include "models/result.h"

#include <QJsonObject>
#include <QMap>
#include <QStringList>

namespace gpuperch::k8s {

/// One or more kubeconfig files, merged by kubectl's rules. Entries are judged only when they are used (Endpoint),
/// so a broken one disables nothing but itself.
struct Kubeconfig
{
    struct Entry
    {
        QJsonObject fields; ///< Every scalar is a string.
        QString file;       ///< Relative paths in `fields` resolve against its folder.
    };

    QStringList files; ///< Those that exist and were read.
    QString currentContext;
    QMap<QString, Entry> clusters;
    QMap<QString, Entry> users;
    QMap<QString, Entry> contexts;

    /// `explicitFile` is used alone and must exist. If it is empty: the files of $KUBECONFIG, else ~/.kube/config.
    [[nodiscard]] static Result<Kubeconfig> load(const QString &explicitFile);
};

/// A kubeconfig, or a file that one names, up to the size limit for both.
[[nodiscard]] Result<QByteArray> readConfigFile(const QString &path);

} // namespace gpuperch::k8s
