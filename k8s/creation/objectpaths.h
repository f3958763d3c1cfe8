#pragma once

#include "base/json.h"
#include "base/result.h"

#include <QHash>

namespace gpuperch::k8s {

class ApiReader;

/// Builds the API path of an object of any kind, once discover() has looked that kind up.
class ObjectPaths
{
public:
    ObjectPaths();

    /// Asks the server about the object's kind, unless it is known. This ObjectPaths must outlive `owner`'s requests.
    void discover(ApiReader &reader, const Json &object, QObject *owner, const Callback<void> &done);
    [[nodiscard]] QString of(const Json &object) const;
    /// Returns the path to post the object to. It asks the server to refuse a misspelt field rather than drop it.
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
