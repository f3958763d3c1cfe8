#pragma once

#include "models/rules/utilisation/idlegpus.h"
#include "widgets/look/rowtable.h"

namespace gpuperch {

/// Lists the idle GPUs by job, the most wasteful first.
class IdleList : public RowTable
{
    Q_OBJECT

public:
    IdleList();

    void present(const QList<IdleGpu> &idle, bool namesClusters);

signals:
    void jobRequested(const gpuperch::JobRef &job);

private:
    QList<JobPtr> m_jobs; ///< One for each row; null for a pod that belongs to no job.
};

} // namespace gpuperch
