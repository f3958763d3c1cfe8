#pragma once

#include "models/cluster.h"

#include <QDialog>

namespace gpuperch {

/// Asks where a submitted job's event files are, and stays open with the reason if the cluster refuses.
class LogDirDialog : public QDialog
{
    Q_OBJECT

public:
    /// `cluster` must have job control. The dialog deletes itself when closed.
    LogDirDialog(std::shared_ptr<Cluster> cluster, const JobRef &job, const QString &logDir, QWidget *parent);

private:
    std::shared_ptr<Cluster> m_cluster;
};

} // namespace gpuperch
