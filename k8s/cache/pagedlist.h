#pragma once

#include "k8s/api/apireader.h"
#include "k8s/api/jsonview.h"

namespace gpuperch::k8s {

/// Receives the objects of one page, which are valid only during the call.
using PageHandler = std::function<void(const std::vector<JsonView> &objects, bool isFirst)>;

/// Lists a collection page by page, and then passes its resource version to `done`. With `isCompact`, the pages have
/// only the fields of protobufSchemaOf(). `onPage` must not destroy `owner`.
void listInPages(ApiReader &reader, const QString &path, bool isCompact, QObject *owner, PageHandler onPage,
                 Callback<QString> done);

/// Returns the error for a reply that no API server would send.
[[nodiscard]] Error notKubernetes(const ApiReader &reader);

} // namespace gpuperch::k8s
