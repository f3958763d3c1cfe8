#pragma once

#include "widgets/jobs/lazytab.h"

namespace gpuperch {

class RowTable;

/// Lists the events of a job and its pods, oldest first.
class EventsTab : public LazyTab
{
public:
    EventsTab();

private:
    void ask(Cluster &cluster, const JobRef &job, QObject *owner) override;
    void showEvents(const QList<JobEvent> &events);

    RowTable *m_table;
};

} // namespace gpuperch
