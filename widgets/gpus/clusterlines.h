#pragma once

#include "models/rules/capacity/clustertotals.h"
#include "models/workspace/showncluster.h"
#include "widgets/look/rowtable.h"

namespace gpuperch {

/// A line for each cluster on the GPU page, with its health and the figures of its most common unit.
class ClusterLines : public RowTable
{
public:
    struct Line
    {
        ClusterAccounts cluster;
        ShownCluster::Health health = ShownCluster::Health::Loading;
        QString trouble;
    };

    ClusterLines();

    void present(const QList<Line> &lines, const ClusterTotals &totals);
};

/// Returns a sentence on which clusters the totals lack, or an empty string if they are whole.
[[nodiscard]] QString gapsText(const ClusterTotals &totals);

} // namespace gpuperch
