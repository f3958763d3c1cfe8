#pragma once

#include "widgets/jobs/lazytab.h"

class QPlainTextEdit;

namespace gpuperch {

/// Shows the job's manifest as the cluster has it.
class ManifestTab : public LazyTab
{
public:
    ManifestTab();

private:
    void ask(Cluster &cluster, const JobRef &job, QObject *owner) override;

    QPlainTextEdit *m_view;
    QString m_shownId;
};

} // namespace gpuperch
