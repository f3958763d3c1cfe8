#pragma once

#include "models/domain/job.h"

#include <QFrame>

class QGridLayout;

namespace gpuperch {

/// Lists each pod of a job with its state. It is hidden while there is only one pod.
class ReplicaList : public QFrame
{
public:
    ReplicaList();

    void setReplicas(const QList<Replica> &replicas);

private:
    QGridLayout *m_lines;
    QList<Replica> m_replicas;
};

} // namespace gpuperch
