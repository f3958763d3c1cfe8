#pragma once

#include "k8s/api/apireader.h"
#include "k8s/api/listdecoder.h"

namespace gpuperch::k8s {

/// Lists a collection page by page, and then passes its resource version to `done`. With `isCompact`, the objects may
/// have only the fields of protobufSchemaOf(). `onObject` must not destroy `owner`.
void listInPages(ApiReader &reader, const QString &path, bool isCompact, QObject *owner, ObjectHandler onObject,
                 Callback<QString> done);

/// Returns the error for a reply that no API server would send.
[[nodiscard]] Error notKubernetes(const ApiReader &reader);

} // namespace gpuperch::k8s
