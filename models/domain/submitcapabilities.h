#pragma once

#include "base/field.h"
#include "models/domain/jobspec.h"

namespace gpuperch {

/// What a back end can be asked for. The wizard shows nothing else, and other flags are refused. Whatever is added to
/// gpuperch is therefore off for each back end until that declares it.
struct SubmitCapabilities
{
    QList<Field> fields;    ///< Field::Extras here stands for all of extraFlags.
    QStringList extraFlags; ///< The names of the supported extra flags, if only some are.
    QList<Volume::Kind> volumeKinds;
    bool needsImage = false;
    /// Whether a job's TensorBoard has an image of its own, stays after the job, and is reached only through a forward.
    bool hasViewers = false;
    QString notation; ///< The language of Plan::preview, such as "YAML".
    QString leadRole; ///< What TensorFlow's first replica is usually called.
    QString extrasExample;

    [[nodiscard]] bool supports(Field field) const
    {
        return field == Field::None || fields.contains(field) || (field == Field::Extras && !extraFlags.isEmpty());
    }
};

} // namespace gpuperch
