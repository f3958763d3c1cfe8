#pragma once

#include "k8s/config/endpoint.h"
#include "models/domain/classes.h"

namespace gpuperch::k8s {

/// Returns a kubeconfig that selects the seat's namespace and logs in with `token`. Of the teacher's endpoint it takes
/// only the server's address and whom to trust there.
[[nodiscard]] QByteArray studentKubeconfig(const Endpoint &teacher, const QString &className, const Seat &seat,
                                           const QString &token);
/// Reads back what studentKubeconfig() wrote. Returns nullopt for any other file, and for another server.
[[nodiscard]] std::optional<StudentLogin> studentLoginIn(const QByteArray &kubeconfig, const QUrl &server);

} // namespace gpuperch::k8s
