#pragma once

#include "models/result.h"

#include <QHash>
#include <QJsonObject>

namespace gpuperch::k8s {

class ApiClient;

/// Where the server keeps objects of any kind, once it has been asked about that kind.
class ObjectPaths
{
public:
    ObjectPaths();

    /// This must outlive `owner`'s requests.
    void discover(ApiClient &client, const QJsonObject &object, QObject *owner, const Callback<void> &done);
    [[nodiscard]] QString of(const QJsonObject &object) const;
    /// Where it is created. There, a misspelt field is refused and not dropped.
    [[nodiscard]] QString toCreate(const QJsonObject &object) const;

private:
    struct Kind
    {
        QByteArray plural;
        bool isNamespaced = true;
    };

    [[nodiscard]] QString pathOf(const QJsonObject &object, const QString &name) const;

    QHash<QString, Kind> m_kinds; ///< By API version and kind.
};

} // namespace gpuperch::k8s
