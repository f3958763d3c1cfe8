#pragma once

#include "base/result.h"

#include <QUrl>

namespace gpuperch::yarn {

/// The address of a YARN cluster, written as "[http://][USER@]HOST[:PORT][/PATH]", or several separated by commas.
struct Address
{
    QList<QUrl> managers;
    QString user; ///< The user for simple authentication. Empty if the address names none.

    [[nodiscard]] static Result<Address> parse(const QString &text);
    /// Returns the cluster's name among the kubeconfig's contexts. It holds the whole address, so no more is stored.
    [[nodiscard]] QString context() const;
    [[nodiscard]] static Result<Address> ofContext(const QString &context);
};

[[nodiscard]] bool isYarnContext(const QString &context);

} // namespace gpuperch::yarn
