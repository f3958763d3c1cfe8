#pragma once

#include "base/json.h"
#include "base/result.h"

#include <QMap>
#include <QStringList>

namespace gpuperch::k8s {

/// One or more kubeconfig files, merged by kubectl's rules. Entries are validated only when Endpoint::of() uses them,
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
        /// Returns the PEM text in the file that `key` names, or in the field `key`-data; empty if there is neither.
        [[nodiscard]] Result<QByteArray> pem(const QString &key) const;
    };

    QString explicitFile;
    QStringList files; ///< The files that exist and were read.
    QString currentContext;
    QMap<QString, Entry> clusters;
    QMap<QString, Entry> users;
    QMap<QString, Entry> contexts;

    /// Loads `explicitFile` alone, which must exist. If it is empty, loads the files of $KUBECONFIG, else
    /// ~/.kube/config.
    [[nodiscard]] static Result<Kubeconfig> load(const QString &explicitFile);
    /// Returns the paths that load() looks for, whether or not they exist.
    [[nodiscard]] static QStringList pathsFor(const QString &explicitFile);
};

/// Returns whether a scalar of an Entry is true by the rules of YAML 1.1.
[[nodiscard]] bool isTrue(const Json &value);

/// Reads a kubeconfig, or a file that one names, up to the size limit for both.
[[nodiscard]] Result<QByteArray> readConfigFile(const QString &path);

} // namespace gpuperch::k8s
