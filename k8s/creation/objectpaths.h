#pragma once

#include "base/json.h"
#include "base/result.h"

#include <QHash>

namespace gpuperch::k8s {

class ApiReader;

/// Where the server keeps objects of any kind, once it has been asked about that kind.
class ObjectPaths
{
public:
    ObjectPaths();

    /// This must outlive `owner`'s requests.
    void discover(ApiReader &reader, const Json &object, QObject *owner, const Callback<void> &done);
    [[nodiscard]] QString of(const Json &object) const;
    /// Where it is created. There, a misspelt field is refused and not dropped.
    [[nodiscard]] QString toCreate(const Json &object) const;

private:
    struct Kind
    {
        QByteArray plural;
        bool isNamespaced = true;
    };

    [[nodiscard]] QString pathOf(const Json &object, const QString &name) const;

    QHash<QString, Kind> m_kinds; ///< By API version and kind.
};

} // namespace gpuperch::k8s
