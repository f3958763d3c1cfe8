#pragma once

#include "models/domain/classes.h"

// The requests that end a class. See ClassControl for what each does.

namespace gpuperch::k8s {

class ApiClient;

void withdrawSeats(ApiClient &client, const QString &className, const QList<Seat> &seats, QObject *owner,
                   const Callback<void> &done);
void vacateSeats(ApiClient &client, const QList<Seat> &seats, QObject *owner, const Callback<void> &done);
void removeSeats(ApiClient &client, const QString &className, const QList<Seat> &seats, QObject *owner,
                 const Callback<void> &done);

} // namespace gpuperch::k8s
