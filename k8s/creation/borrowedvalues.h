#pragma once

#include "base/result.h"
#include "k8s/manifests/ownsecret.h"

namespace gpuperch::k8s {

class ApiReader;

/// Reads `values` from their Secrets, and passes them to `done` in the form of a Secret's `data`.
void fetchBorrowed(ApiReader &reader, const QString &nameSpace, const QList<BorrowedValue> &values, QObject *owner,
                   const Callback<Json> &done);

} // namespace gpuperch::k8s
