#pragma once

#include <QJsonObject>

// A job that needs other objects is created held: suspended, in no queue, and labelled as incomplete. It is released
// once they all exist, so a client that dies in between leaves nothing that runs.

namespace gpuperch::k8s {

[[nodiscard]] bool canBeHeld(const QJsonObject &object);
/// `request` identifies the submission, so that the same one can take over later.
[[nodiscard]] QJsonObject held(QJsonObject job, const QString &request);
/// The merge patch that undoes held(). `admitted` is `job` as the server would have stored it, if that is known.
[[nodiscard]] QJsonObject releaseOf(const QJsonObject &job, const QJsonObject &admitted);

/// The request in an object's mark; see annotation::submission.
[[nodiscard]] QString requestOf(const QJsonObject &object);

} // namespace gpuperch::k8s
