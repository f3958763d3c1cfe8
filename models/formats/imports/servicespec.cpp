#include "models/formats/imports/servicespec.h"

namespace gpuperch {

bool isServiceSpecification(const QString &text)
{
    return text.contains("\"components\""_L1) && hasMember(parseJson(text.toUtf8()), "components");
}

ImportedFile readServiceSpecification(const Json &service)
{
    JobSpec spec{.name = textAt(service, "name"), .framework = Framework::TensorFlow};
    spec.extras.queue = textAt(service, "queue");
    spec.origin = Origin{QString::fromUtf8(jsonBytes(service)), spec.name};
    return {ImportedFile::Command, {spec}};
}

} // namespace gpuperch
