#pragma once

#include "k8s/config/endpoint.h"
#include "models/domain/classes.h"

// The requests that make a class and its seats. See ClassControl for what each does.

namespace gpuperch::k8s {

class ApiClient;

void prepareClass(ApiClient &client, const ClassSettings &settings, QObject *owner, const Callback<GpuKinds> &done);
void furnishSeat(ApiClient &client, const ClassSettings &settings, const GpuKinds &kinds, const Seat &seat,
                 QObject *owner, const Callback<QString> &done);
void issueLogin(ApiClient &client, const Endpoint &teacher, const ClassSettings &settings, const Seat &seat,
                QObject *owner, const Callback<StudentLogin> &done);

} // namespace gpuperch::k8s
