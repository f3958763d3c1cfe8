#pragma once

#include "models/operations/endclass.h"
#include "models/operations/enrol.h"

class QWidget;

namespace gpuperch {

/// Says whom ending the class for `students` would affect, and does it if the user agrees. `controller` must outlive
/// the dialog.
void askToEndClass(const std::shared_ptr<Cluster> &cluster, JobController &controller, const QString &title,
                   const QString &className, const QList<Standing> &students, QWidget *parent,
                   const std::function<void(const ClassEnding &)> &onEnded);

/// Asks where to put new kubeconfigs for the enrolment's students, and for how long they are to work.
void askToReissueKubeconfigs(const std::shared_ptr<Cluster> &cluster, const Enrolment &enrolment, QWidget *parent,
                             const std::function<void(const Enrolment &, const QList<Admission> &)> &onIssued);

} // namespace gpuperch
