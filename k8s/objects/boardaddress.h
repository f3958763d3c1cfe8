#pragma once

#include "base/text.h"

#include <QStringList>

namespace gpuperch::k8s {

/// The pod, port and path prefix of a TensorBoard. BoardState::address holds it as text.
struct BoardAddress
{
    QString nameSpace;
    QString pod;
    quint16 port = 0;
    QString pathPrefix;

    [[nodiscard]] QString text() const
    {
        return QStringList{nameSpace, pod, QString::number(port), pathPrefix}.join(u' ');
    }
    [[nodiscard]] static BoardAddress parse(const QString &text)
    {
        return {text.section(u' ', 0, 0), text.section(u' ', 1, 1), text.section(u' ', 2, 2).toUShort(),
                text.section(u' ', 3)};
    }
};

} // namespace gpuperch::k8s
