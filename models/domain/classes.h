#pragma once

#include "models/domain/jobfeed.h"

#include <chrono>

class QObject;

namespace gpuperch {

struct Student
{
    QString id;
    QString name; ///< Empty if the roster has no names.

    /// Returns what tells one student from another. Letter case does not.
    [[nodiscard]] QString key() const { return id.toCaseFolded(); }
    [[nodiscard]] const QString &title() const { return name.isEmpty() ? id : name; }
    bool operator==(const Student &) const = default;
};

/// What each student who joins a class gets.
struct ClassSettings
{
    QString name;
    int gpus = 1;
    QString volumeSize = u"10Gi"_s;
    QString storageClass;                                   ///< Empty for the cluster's default.
    std::chrono::seconds validity = std::chrono::days(120); ///< How long a kubeconfig is asked to last.
    QString idColumn;                                       ///< The heading of the roster's column of IDs.

    bool operator==(const ClassSettings &) const = default;
};

/// A student's place in a class.
struct Seat
{
    enum State {
        Unfinished, ///< It is yet to be made, or making or ending it was interrupted.
        Open,
        Ended,
        Deleting,
    };

    Student student;
    QString nameSpace; ///< Empty until it has been made.
    State state = Unfinished;
    QString account;      ///< Opaque. A kubeconfig that was issued for another account no longer works.
    qint64 expiresAt = 0; ///< When the latest kubeconfig stops working.

    bool operator==(const Seat &) const = default;
};

/// A class, as the cluster has it.
struct Course
{
    ClassSettings settings;
    QList<Seat> seats; ///< By Student::title().
};

/// A student's kubeconfig, and what it says about itself. It holds a secret: never log it.
struct StudentLogin
{
    QString className;
    QString account;
    qint64 expiresAt = 0;
    QByteArray kubeconfig;
    bool worksOnlyHere = false; ///< Its server is on this computer's loopback interface.
};

/// The cluster's accelerators, by their resource names.
struct GpuKinds
{
    QStringList granted;  ///< The kind that students use, first, and then any other name for the same devices.
    QStringList withheld; ///< All the rest.
};

class Classes
{
public:
    virtual ~Classes() = default;

    /// Reports all classes, by name, whenever they change.
    virtual void watchClasses(QObject *owner, std::function<void(const Listing<Course> &)> show) = 0;
    /// Reads one class as it is now. Fails with Error::NotFound if there is none.
    virtual void fetchClass(const QString &name, QObject *owner, Callback<Course> done) = 0;
};

/// The parts of making and ending a class, which enrol() and endClass() put together. Each can be repeated after an
/// interruption.
class ClassControl
{
public:
    virtual ~ClassControl() = default;

    /// Checks that the cluster can provide the settings, and stores them, which makes the class if it is new.
    virtual void prepare(const ClassSettings &settings, QObject *owner, Callback<GpuKinds> done) = 0;
    /// Makes the seat's namespace with all that is in it, and reports the namespace's name.
    virtual void furnish(const ClassSettings &settings, const GpuKinds &kinds, const Seat &seat, QObject *owner,
                         Callback<QString> done) = 0;
    /// Issues a kubeconfig for a furnished seat, which opens it. Earlier ones keep working until they expire.
    virtual void issue(const ClassSettings &settings, const Seat &seat, QObject *owner,
                       Callback<StudentLogin> done) = 0;
    /// Reads a kubeconfig back. Returns nullopt unless issue() wrote it for this cluster.
    [[nodiscard]] virtual std::optional<StudentLogin> loginIn(const QByteArray &kubeconfig) const = 0;

    /// Reports once the cluster refuses the seats' kubeconfigs, and their volumes no longer belong to any job.
    virtual void withdraw(const QString &className, const QList<Seat> &seats, QObject *owner, Callback<void> done) = 0;
    /// Deletes whatever has not ended, and reports once nothing runs there.
    virtual void vacate(const QList<Seat> &seats, QObject *owner, Callback<void> done) = 0;
    /// Deletes the seats with their volumes, and the class if no seat is left. It reports once they are gone.
    virtual void remove(const QString &className, const QList<Seat> &seats, QObject *owner, Callback<void> done) = 0;
};

} // namespace gpuperch
