#pragma once

#include "base/json.h"
#include "base/result.h"

#include <QMap>
#include <QStringList>

namespace gpuperch::k8s {

/// One or more kubeconfig files, merged by kubectl's rules. Entries are judged only when they are used (Endpoint),
/// so a broken one disables nothing but itself.
struct Kubeconfig
{
    struct Entry
    {
        Json fields = Json::object(); ///< Every scalar is a string.
        QString file;                 ///< Relative paths in `fields` resolve against its folder.
        QString name;

        [[nodiscard]] QString text(const QString &key) const { return asText(memberOf(fields, key)); }
        [[nodiscard]] QString resolved(const QString &path) const;
        /// The PEM text in the file named by `key`, or in its "-data" twin; empty if there is neither.
        [[nodiscard]] Result<QByteArray> pem(const QString &key) const;
    };

    QString explicitFile;
    QStringList files; ///< Those that exist and were read.
    QString currentContext;
    QMap<QString, Entry> clusters;
    QMap<QString, Entry> users;
    QMap<QString, Entry> contexts;

    /// `explicitFile` is used alone and must exist. If it is empty: the files of $KUBECONFIG, else ~/.kube/config.
    [[nodiscard]] static Result<Kubeconfig> load(const QString &explicitFile);
    /// Those that load() looks for, whether or not they exist.
    [[nodiscard]] static QStringList pathsFor(const QString &explicitFile);
};

/// A scalar of an Entry as the truth value that YAML 1.1 makes of it.
[[nodiscard]] bool isTrue(const Json &value);

/// A kubeconfig, or a file that one names, up to the size limit for both.
[[nodiscard]] Result<QByteArray> readConfigFile(const QString &path);

} // namespace gpuperch::k8s
