#pragma once

#include "base/result.h"

#include <QUrl>

namespace gpuperch::yarn {

/// Where a YARN cluster is. Written as "[http://][USER@]HOST[:PORT][/PATH]", several separated by commas.
struct Address
{
    QList<QUrl> managers;
    QString user; ///< For simple authentication. Empty unless written.

    [[nodiscard]] static Result<Address> parse(const QString &text);
    /// The cluster's name among the kubeconfig's contexts. It says all there is to know, so nothing else is stored.
    [[nodiscard]] QString context() const;
    [[nodiscard]] static Result<Address> ofContext(const QString &context);
};

[[nodiscard]] bool isYarnContext(const QString &context);

} // namespace gpuperch::yarn
