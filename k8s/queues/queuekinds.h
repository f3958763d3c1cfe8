#pragma once

#include "k8s/api/apireader.h"

#include <QHash>

namespace gpuperch::k8s {

inline constexpr Resource quotaResource{"ResourceQuota", "v1", "resourcequotas"};

/// The kinds of Kueue, KAI and Volcano that a cluster serves, each in the version that it prefers.
struct QueueKinds
{
    QHash<QString, QByteArray> versions; ///< By "group/plural".

    /// Returns the path as Resource::path() does, or an empty string if the kind is not served.
    [[nodiscard]] QString path(QLatin1StringView group, const char *plural, const QString &nameSpace = {},
                               const QString &name = {}) const;
};

void discoverQueueKinds(ApiReader &reader, QObject *owner, const Callback<QueueKinds> &done);

} // namespace gpuperch::k8s
