#pragma once

#include "models/domain/job.h"

#include <QFrame>

class QGridLayout;

namespace gpuperch {

/// Each pod of a job with its state. Hidden while there is only one.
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
