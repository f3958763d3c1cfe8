#pragma once

#include "models/domain/cluster.h"

class QDialog;
class QLineEdit;
class QWidget;

namespace gpuperch {

class FormDialog;

/// Asks where a submitted job's event files are, and tells the cluster, which must have job control.
QDialog *askForLogDir(const std::shared_ptr<Cluster> &cluster, const JobRef &job, const QString &logDir,
                      QWidget *parent);

/// Adds the editors of a bucket's Secret and endpoint, which show only while `logDir`, if given, holds a bucket's URL.
[[nodiscard]] std::function<BucketAccess()> addBucketEditors(FormDialog *dialog, const QLineEdit *logDir);

} // namespace gpuperch
