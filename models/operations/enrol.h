#pragma once

#include "models/domain/classes.h"

namespace gpuperch {

class Cluster;

/// A request to make a class, or to add students to it.
struct Enrolment
{
    ClassSettings settings;
    QList<Student> students;
    QString folder;      ///< Where the kubeconfigs go.
    bool renews = false; ///< Students whose kubeconfig still works get a new one too.
};

/// What an enrolment does for one student.
struct Admission
{
    enum Change {
        Added,    ///< They are new, or their seat was unfinished, or it had ended and is to be opened again.
        Reissued, ///< They get only a new kubeconfig.
        Unchanged,
    };

    Seat seat;
    QString file;
    Change change = Added;
    bool worksOnlyHere = false; ///< As in StudentLogin, for a new kubeconfig.

    /// Returns the change's name, which is part of the command line's contract.
    [[nodiscard]] QString changeName() const;
};

/// Returns what enrol() would do to `seats`, which are those that the class has. It reads the folder's kubeconfigs,
/// and fails rather than plan to write over any other file.
[[nodiscard]] Result<QList<Admission>> planEnrolment(const ClassControl &control, const Enrolment &enrolment,
                                                     const QList<Seat> &seats, qint64 now);

/// Gives each student a seat and a kubeconfig, unless they have both. After a failure, the same call completes the
/// rest. `cluster` must have a ClassControl.
void enrol(Cluster &cluster, const Enrolment &enrolment, QObject *owner,
           const std::function<void(const QString &progress)> &onProgress, const Callback<QList<Admission>> &done);

/// Returns sentences that say what was done, and until when the new kubeconfigs work.
[[nodiscard]] QString enrolmentSummary(const Enrolment &enrolment, const QList<Admission> &admissions);
/// Returns a warning if the new kubeconfigs will not work where or for as long as was meant, and else an empty string.
[[nodiscard]] QString kubeconfigWarning(const Enrolment &enrolment, const QList<Admission> &admissions);

} // namespace gpuperch
