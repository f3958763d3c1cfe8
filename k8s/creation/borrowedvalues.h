#pragma once

#include "base/result.h"
#include "k8s/manifests/ownsecret.h"

namespace gpuperch::k8s {

class ApiReader;

/// Reads the values from their Secrets, and gives them as a Secret's `data`.
void fetchBorrowed(ApiReader &reader, const QString &nameSpace, const QList<BorrowedValue> &values, QObject *owner,
                   const Callback<Json> &done);

} // namespace gpuperch::k8s
