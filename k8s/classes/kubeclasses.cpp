#include "k8s/classes/kubeclasses.h"

#include "k8s/api/apiclient.h"
#include "k8s/cache/watchgroup.h"
#include "k8s/classes/classrecord.h"
#include "k8s/classes/seatclosing.h"
#include "k8s/classes/seatopening.h"
#include "k8s/classes/studentkubeconfig.h"
#include "k8s/config/credentials.h"
#include "k8s/objects/records.h"

namespace gpuperch::k8s {

namespace {

class ClassSource
{
public:
    ClassSource(WatchGroup &watches, const QString &) : m_namespaces(watches.add<ClassRecord>(classNamespacesPath())) {}

    [[nodiscard]] Listing<Course> view() const { return {coursesOf(m_namespaces->records()), m_namespaces->status()}; }

private:
    const Store<ClassRecord> *m_namespaces;
};

} // namespace

void KubeClasses::watchClasses(QObject *owner, std::function<void(const Listing<Course> &)> show)
{
    watchView<ClassSource>(m_cache, {}, owner, std::move(show));
}

void KubeClasses::fetchClass(const QString &name, QObject *owner, Callback<Course> done)
{
    // The name is compared here, since a selector would give its commas and other signs a meaning.
    m_client.get(classNamespacesPath(), owner, [name, done](const Result<Reply> &reply) {
        done(reply.and_then([&name](const Reply &list) -> Result<Course> {
            const std::vector<ClassRecord> records = decodeList<ClassRecord>(list.body);
            std::vector<const ClassRecord *> all;
            std::ranges::transform(records, std::back_inserter(all), [](const ClassRecord &each) { return &each; });
            QStringList others;
            for (const Course &course : coursesOf(all)) {
                if (course.settings.name == name)
                    return course;
                others.append(course.settings.name);
            }
            return failure(
                {Error::NotFound, others.isEmpty()
                                      ? Tr::tr("There is no class %1, nor any other.").arg(name)
                                      : Tr::tr("There is no class %1. There are: %2.").arg(name, others.join(u", "))});
        }));
    });
}

void KubeClasses::prepare(const ClassSettings &settings, QObject *owner, Callback<GpuKinds> done)
{
    prepareClass(m_client, settings, owner, done);
}

void KubeClasses::furnish(const ClassSettings &settings, const GpuKinds &kinds, const Seat &seat, QObject *owner,
                          Callback<QString> done)
{
    furnishSeat(m_client, settings, kinds, seat, owner, done);
}

void KubeClasses::issue(const ClassSettings &settings, const Seat &seat, QObject *owner, Callback<StudentLogin> done)
{
    issueLogin(m_client, m_credentials.endpoint(), settings, seat, owner, done);
}

std::optional<StudentLogin> KubeClasses::loginIn(const QByteArray &kubeconfig) const
{
    return studentLoginIn(kubeconfig, m_client.server());
}

void KubeClasses::withdraw(const QString &className, const QList<Seat> &seats, QObject *owner, Callback<void> done)
{
    withdrawSeats(m_client, className, seats, owner, done);
}

void KubeClasses::vacate(const QList<Seat> &seats, QObject *owner, Callback<void> done)
{
    vacateSeats(m_client, seats, owner, done);
}

void KubeClasses::remove(const QString &className, const QList<Seat> &seats, QObject *owner, Callback<void> done)
{
    removeSeats(m_client, className, seats, owner, done);
}

} // namespace gpuperch::k8s
