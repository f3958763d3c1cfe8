#include "models/operations/enrol.h"

#include "base/concurrently.h"
#include "base/duration.h"
#include "models/domain/cluster.h"
#include "models/rules/classes/classnames.h"
#include "models/rules/classes/standing.h"
#include "platform/wholefiles.h"

#include <QDateTime>
#include <QDir>

namespace gpuperch {

namespace {

constexpr int admissionsAtOnce = 8;
constexpr qint64 maxKubeconfigBytes = 1024 * 1024;

/// Returns the kubeconfig of this class that is at `path`, or one with no account if there is no file.
Result<StudentLogin> loginAt(const ClassControl &control, const QString &className, const QString &path)
{
    const QFileInfo info(path);
    if (!info.isSymLink() && (!info.exists() || (info.isFile() && info.size() == 0)))
        return StudentLogin();
    QFile file(path);
    const bool isReadable = info.isFile() && !info.isSymLink() && file.open(QIODevice::ReadOnly);
    const std::optional<StudentLogin> login =
        isReadable ? control.loginIn(file.read(maxKubeconfigBytes)) : std::nullopt;
    if (login && login->className == className)
        return *login;
    return badInput(
        Tr::tr("%1 is in the way: it is not a kubeconfig of %2 on this cluster. Move it, or choose another folder.")
            .arg(path, className));
}

Result<Admission> admissionOf(const ClassControl &control, const Enrolment &enrolment, const Student &student,
                              const Seat &seat, bool isClassOpen, qint64 now)
{
    if (seat.state == Seat::Deleting)
        return failure({Error::Refused,
                        Tr::tr("The namespace %1 is still being deleted. Try again in a minute.").arg(seat.nameSpace)});
    if (seat.student.id != student.id && !student.name.isEmpty() && !seat.student.name.isEmpty()
        && seat.student.name.compare(student.name, Qt::CaseInsensitive) != 0)
        return badInput(Tr::tr("The ID “%1” of %2 differs only in letter case from that of %3, who is in the class. "
                               "Give them another.")
                            .arg(student.id, student.name, seat.student.name));
    const QString file = QDir::cleanPath(QDir(enrolment.folder).absoluteFilePath(kubeconfigNameFor(seat.student)));
    return loginAt(control, enrolment.settings.name, file).map([&](const StudentLogin &login) {
        // Somebody who was sent away is often still on the roster that brings the latecomers.
        if (seat.state == Seat::Ended && isClassOpen && !enrolment.renews)
            return Admission{seat, file, Admission::Unchanged};
        if (seat.state != Seat::Open)
            return Admission{seat, file, Admission::Added};
        if (enrolment.renews || login.account != seat.account || login.expiresAt <= now)
            return Admission{seat, file, Admission::Reissued};
        Admission kept{seat, file, Admission::Unchanged};
        kept.seat.expiresAt = login.expiresAt;
        return kept;
    });
}

// Two students may share a name. When several do, the roster has the same people under another kind of ID.
Result<void> checkIdsAreTheSame(const QList<Student> &students, QHash<QString, Seat> seatsByKey)
{
    QList<Student> newcomers = students;
    newcomers.removeIf([&seatsByKey](const Student &student) { return seatsByKey.remove(student.key()); });
    QHash<QString, QString> idsByName;
    for (const Seat &seat : std::as_const(seatsByKey))
        idsByName.insert(seat.student.name, seat.student.id);
    newcomers.removeIf(
        [&](const Student &student) { return student.name.isEmpty() || !idsByName.contains(student.name); });
    if (newcomers.size() < 2)
        return {};
    const Student &first = newcomers.first();
    return badInput(Tr::tr("%1 of the roster are in the class under other IDs: %2 is “%3” in the class, and “%4” in "
                           "the roster. Choose the ID column that the class was made from, as with --id-column.")
                        .arg(studentCountText(newcomers.size()), first.name, idsByName.value(first.name), first.id));
}

Result<void> provideFolder(const QString &folder)
{
    if (!QFileInfo::exists(folder) && QDir().mkpath(folder))
        QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    if (const QFileInfo info(folder); info.isDir() && info.isWritable())
        return {};
    return badInput(Tr::tr("Cannot write kubeconfigs into %1. Choose a folder that you may write to.").arg(folder));
}

/// Returns when the first of the new kubeconfigs expires, or nullopt if there is none.
std::optional<qint64> firstNewExpiry(const QList<Admission> &admissions)
{
    std::optional<qint64> first;
    for (const Admission &admission : admissions) {
        if (admission.change != Admission::Unchanged)
            first = std::min(first.value_or(admission.seat.expiresAt), admission.seat.expiresAt);
    }
    return first;
}

/// One call of enrol(). It deletes itself when it has reported.
class Enrolling : public Steps
{
public:
    Enrolling(Cluster &cluster, Enrolment enrolment, std::function<void(const QString &)> onProgress, QObject *owner)
        : Steps(owner),
          m_classes(*cluster.classes()),
          m_control(*cluster.classControl()),
          m_enrolment(std::move(enrolment)),
          m_onProgress(std::move(onProgress))
    {
        add(std::bind_front(&Enrolling::plan, this));
        add(std::bind_front(&Enrolling::prepare, this));
        add([this](const Callback<void> &next) {
            forEachConcurrently(m_changed, admissionsAtOnce, this, std::bind_front(&Enrolling::admit, this), next);
        });
    }

    void start(const Callback<QList<Admission>> &done)
    {
        run([this, done](const Result<void> &outcome) {
            deleteLater();
            done(outcome.map([this] { return m_admissions; }));
        });
    }

private:
    void plan(const Callback<void> &next)
    {
        if (const Result<void> checked = checkClassSettings(m_enrolment.settings); !checked) {
            next(checked);
            return;
        }
        m_classes.fetchClass(m_enrolment.settings.name, this, [this, next](const Result<Course> &course) {
            // A latecomer's row may be typed under another heading, which must not change how the next export is read.
            if (course && !course->settings.idColumn.isEmpty())
                m_enrolment.settings.idColumn = course->settings.idColumn;
            m_changesSettings = course && course->settings != m_enrolment.settings;
            const auto planned = [&] {
                return planEnrolment(m_control, m_enrolment, course.value_or(Course()).seats,
                                     QDateTime::currentSecsSinceEpoch());
            };
            next(ignoringNotFound(course).and_then(planned).and_then([this](const QList<Admission> &admissions) {
                m_admissions = admissions;
                for (Admission &admission : m_admissions) {
                    if (admission.change != Admission::Unchanged)
                        m_changed.append(&admission);
                }
                return m_changed.isEmpty() ? Result<void>() : provideFolder(m_enrolment.folder);
            }));
        });
    }

    void prepare(const Callback<void> &next)
    {
        if (!m_changesSettings && std::ranges::count(m_changed, Admission::Added, &Admission::change) == 0) {
            next({});
            return;
        }
        m_control.prepare(m_enrolment.settings, this, [this, next](const Result<GpuKinds> &kinds) {
            next(kinds.map([this](const GpuKinds &found) { m_kinds = found; }));
        });
    }

    void admit(Admission *admission, const Callback<void> &next)
    {
        const Callback<void> conclude = [this, admission, next](Result<void> outcome) {
            if (outcome)
                m_onProgress(Tr::tr("%1 of %2 are ready.").arg(++m_ready).arg(studentCountText(m_changed.size())));
            else
                outcome.error().message =
                    Tr::tr("%1 was not set up. %2\nOnce that is mended, doing the same again completes the class.")
                        .arg(admission->seat.student.title(), outcome.error().message);
            next(outcome);
        };
        if (admission->change == Admission::Reissued) {
            issue(*admission, conclude);
            return;
        }
        m_control.furnish(m_enrolment.settings, m_kinds, admission->seat, this,
                          [this, admission, conclude](const Result<QString> &nameSpace) {
                              admission->seat.nameSpace = nameSpace.value_or(QString());
                              nameSpace ? issue(*admission, conclude) : conclude(failure(nameSpace.error()));
                          });
    }

    void issue(Admission &admission, const Callback<void> &next)
    {
        m_control.issue(m_enrolment.settings, admission.seat, this,
                        [&admission, next](const Result<StudentLogin> &made) {
                            next(made.and_then([&admission](const StudentLogin &login) {
                                admission.seat.state = Seat::Open;
                                admission.seat.account = login.account;
                                admission.seat.expiresAt = login.expiresAt;
                                admission.worksOnlyHere = login.worksOnlyHere;
                                return writePrivateFile(admission.file, login.kubeconfig);
                            }));
                        });
    }

    Classes &m_classes;
    ClassControl &m_control;
    Enrolment m_enrolment;
    const std::function<void(const QString &)> m_onProgress;
    GpuKinds m_kinds;
    QList<Admission> m_admissions;
    QList<Admission *> m_changed;
    bool m_changesSettings = false;
    int m_ready = 0;
};

} // namespace

QString Admission::changeName() const
{
    return QStringList{u"added"_s, u"reissued"_s, u"unchanged"_s}.at(change);
}

Result<QList<Admission>> planEnrolment(const ClassControl &control, const Enrolment &enrolment,
                                       const QList<Seat> &seats, qint64 now)
{
    QHash<QString, Seat> seatsByKey;
    for (const Seat &seat : seats)
        seatsByKey.insert(seat.student.key(), seat);
    if (const Result<void> checked = checkIdsAreTheSame(enrolment.students, seatsByKey); !checked)
        return failure(checked.error());
    const bool isClassOpen = std::ranges::count(seats, Seat::Open, &Seat::state) > 0;
    QList<Admission> admissions;
    for (const Student &student : enrolment.students) {
        const Result<Admission> admission =
            admissionOf(control, enrolment, student, seatsByKey.value(student.key(), {student}), isClassOpen, now);
        if (!admission)
            return failure(admission.error());
        admissions.append(*admission);
    }
    return admissions;
}

void enrol(Cluster &cluster, const Enrolment &enrolment, QObject *owner,
           const std::function<void(const QString &)> &onProgress, const Callback<QList<Admission>> &done)
{
    (new Enrolling(cluster, enrolment, onProgress, owner))->start(done);
}

QString enrolmentSummary(const Enrolment &enrolment, const QList<Admission> &admissions)
{
    QStringList sentences;
    for (const auto &[change, sentence] : {std::pair{Admission::Added, Tr::tr("Added %1.")},
                                           {Admission::Reissued, Tr::tr("Issued a new kubeconfig to %1.")},
                                           {Admission::Unchanged, Tr::tr("Changed nothing for %1.")}}) {
        if (const auto count = std::ranges::count(admissions, change, &Admission::change); count > 0)
            sentences.append(sentence.arg(studentCountText(count)));
    }
    if (const auto ended =
            std::ranges::count(admissions, Seat::Ended, [](const Admission &each) { return each.seat.state; });
        ended > 0)
        sentences.append(Tr::tr("Access stays ended for %1. Renewing their kubeconfigs lets them back in.")
                             .arg(studentCountText(ended)));
    if (const std::optional<qint64> expiry = firstNewExpiry(admissions))
        sentences.append(Tr::tr("The new kubeconfigs are in %1, and work until %2. Give each student only their own.")
                             .arg(QDir(enrolment.folder).absolutePath(),
                                  QDateTime::fromSecsSinceEpoch(*expiry).toString(u"yyyy-MM-dd HH:mm t")));
    return sentences.join(u' ');
}

QString kubeconfigWarning(const Enrolment &enrolment, const QList<Admission> &admissions)
{
    if (std::ranges::any_of(admissions, &Admission::worksOnlyHere))
        return Tr::tr(
            "These kubeconfigs work only on this computer, since yours reaches the cluster at a local address. "
            "For students elsewhere, use a context with an address that they can reach, and a new folder.");
    const std::optional<qint64> expiry = firstNewExpiry(admissions);
    const std::chrono::seconds left(expiry.value_or(0) - QDateTime::currentSecsSinceEpoch());
    // The margin is for the time that enrolling took, and for clocks that differ.
    if (!expiry || left + std::chrono::minutes(15) >= enrolment.settings.validity)
        return {};
    return Tr::tr("This cluster lets a kubeconfig last only %1, not %2. Renew them by then.")
        .arg(durationText(left), exactDurationText(enrolment.settings.validity));
}

} // namespace gpuperch
