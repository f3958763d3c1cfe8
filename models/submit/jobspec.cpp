#include "models/submit/jobspec.h"

#include "models/quantity.h"
#include "models/text.h"

namespace gpuperch {

qint64 JobSpec::gpuCount() const
{
    return Quantity::parse(gpus).value_or(Quantity()).thousandths / 1000;
}

QString JobSpec::claimName(qsizetype index) const
{
    const Volume &volume = volumes[index];
    if (volume.kind == Volume::NewClaim && volume.source.isEmpty())
        return u"pvc-%1-%2"_s.arg(name, QString::number(index));
    return volume.source;
}

} // namespace gpuperch
