#pragma once

#include "models/domain/accessreview.h"

#include <QHash>
#include <QObject>
#include <QSet>

#include <memory>

namespace gpuperch {

/// Caches a cluster's AccessReview answers for each namespace. Until an answer arrives, every action counts as allowed.
/// The Workspace owns it, on the main thread.
class PermissionCache : public QObject
{
    Q_OBJECT

public:
    /// Uses `rights`, which may be null. Forgets all answers if it differs from the last one, and otherwise asks again.
    void follow(AccessReview *rights);
    /// Asks again, if anything has been refused.
    void reconsider();

    /// Answers as DenialReasons does. The first call for a namespace asks the cluster, and changed() signals the reply.
    [[nodiscard]] QString denialReason(UserAction action, const QString &nameSpace, const QString &jobKind = {});

signals:
    void changed();

private:
    void askNext();

    AccessReview *m_rights = nullptr;
    QHash<QString, DenialReasons> m_answers;
    QSet<QString> m_asked;
    QStringList m_waiting; ///< Namespaces, asked about one at a time since a selection of jobs may span many.
    bool m_hasRefused = false;
    std::unique_ptr<QObject> m_requests;
};

} // namespace gpuperch
