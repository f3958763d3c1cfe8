#pragma once

#include "models/domain/accessreview.h"

#include <QHash>
#include <QObject>
#include <QSet>

#include <memory>

namespace gpuperch {

/// Remembers what a cluster's Rights have said of each namespace. Until they have, nothing is in the way.
class PermissionCache : public QObject
{
    Q_OBJECT

public:
    /// Forgets everything if `rights` are others than before, and else asks them again. They may be null.
    void follow(AccessReview *rights);
    /// Asks again, if anything has been refused.
    void reconsider();

    /// As DenialReasons. The first question about a namespace is sent on, and changed() tells of the answer.
    [[nodiscard]] QString denialReason(UserAction action, const QString &nameSpace, const QString &jobKind = {});

signals:
    void changed();

private:
    void askNext();

    AccessReview *m_rights = nullptr;
    QHash<QString, DenialReasons> m_answers;
    QSet<QString> m_asked;
    QStringList m_waiting; ///< One at a time, since a selection of jobs may span many namespaces.
    bool m_hasRefused = false;
    std::unique_ptr<QObject> m_requests;
};

} // namespace gpuperch
