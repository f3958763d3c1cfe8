#include "models/domain/clusterfacts.h"

namespace gpuperch {

const ClaimFacts *ClusterFacts::claim(const QString &name) const
{
    if (!claims)
        return nullptr;
    const auto found = std::ranges::find(*claims, name, &ClaimFacts::name);
    return found == claims->end() ? nullptr : &*found;
}

QString boardImageOf(const JobSpec &spec, const ClusterFacts &facts)
{
    if (!spec.boardImage.isEmpty())
        return spec.boardImage;
    return spec.isBoardItself() && !spec.image.isEmpty() ? spec.image : facts.site.boardImage;
}

QStringList storageClassNames(const ClusterFacts &facts)
{
    QStringList names;
    std::ranges::transform(facts.storageClasses.value_or(QList<StorageClassFacts>()), std::back_inserter(names),
                           &StorageClassFacts::name);
    return names;
}

} // namespace gpuperch
