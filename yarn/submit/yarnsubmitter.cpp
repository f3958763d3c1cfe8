#include "yarn/submit/yarnsubmitter.h"

#include "yarn/api/restclient.h"
#include "yarn/jobs/applicationfeed.h"
#include "yarn/jobs/inspection.h"
#include "yarn/jobs/jobrow.h"
#include "yarn/submit/boardsecret.h"
#include "yarn/submit/planner.h"
#include "yarn/submit/servicerules.h"

namespace gpuperch::yarn {

namespace {

Error takenName(const QString &name)
{
    return {Error::Taken,
            Tr::tr("You have a job %1 already; its name stays taken after it ends. Delete it, or choose another name.")
                .arg(name),
            {},
            0,
            Field::Name};
}

// Nearly every refusal has the status 500, so only its words tell.
Error refusalOf(const QJsonObject &service, Error error)
{
    const QString name = service["name"_L1].toString();
    const auto says = [&error](const char *words) { return error.detail.contains(QLatin1StringView(words)); };
    const auto because = [&error](Field field, const QString &message) {
        return Error{Error::Refused, message, error.detail, error.httpStatus, field};
    };
    if (says("already taken") || says("already exists"))
        return takenName(name);
    if (says("unknown queue") || says("non-leaf queue"))
        return because(Field::Extras,
                       Tr::tr("--queue: YARN has no queue %1 that takes jobs. “gpuperch queues” lists them.")
                           .arg(service["queue"_L1].toString(u"default"_s)));
    if (says("src_file"))
        return because(Field::RemoteConf,
                       Tr::tr("A configuration file is not there. Upload it, or give another folder."));
    if (says("principal") || says("keytab"))
        return because(Field::Principal, Tr::tr("YARN did not accept the job's Kerberos principal or keytab."));
    if (error.kind == Error::NotFound)
        return because(
            Field::None,
            Tr::tr("This cluster's Services API is off. Ask an admin to set yarn.webapp.api-service.enable."));
    if (error.kind == Error::Unreachable)
        error.message += u' ' + Tr::tr("Submitting %1 again is safe: YARN refuses a name that it has.").arg(name);
    return error;
}

} // namespace

Repertoire YarnSubmitter::repertoire() const
{
    return yarnRepertoire();
}

void YarnSubmitter::gatherFacts(const QString &, QObject *owner, Callback<ClusterFacts> done)
{
    m_client.fetchUser(owner, [done](const Result<QString> &user) {
        done(user.map([](const QString &name) { return ClusterFacts{true, name, yarnDefaults()}; }));
    });
}

void YarnSubmitter::recall(const JobRef &job, QObject *owner, Callback<JobSpec> done)
{
    findApplication(m_client, job, Depth::Running, owner, [this, done](const Result<Application> &found) {
        done(found.and_then([this](const Application &application) -> Result<JobSpec> {
            if (const QJsonObject service = m_feed.recollected(application).service; !service.isEmpty())
                return specOfService(withoutBoardSecret(service));
            return failure({Error::Refused, Tr::tr("YARN shows a job's specification only to its owner, and only while "
                                                   "it runs. “gpuperch resume %1” starts your own again.")
                                                .arg(application.name)});
        }));
    });
}

Plan YarnSubmitter::plan(const JobSpec &spec, const ClusterFacts &facts) const
{
    return planService(spec, facts);
}

Plan YarnSubmitter::planManifest(const QString &, const QString &, bool, const ClusterFacts &) const
{
    return refuseManifest();
}

Submitter::Cancel YarnSubmitter::submit(const Plan &plan, Mode mode, QObject *owner, Callback<Receipt> done)
{
    const auto service = std::any_cast<QJsonObject>(plan.payload);
    const QString name = service["name"_L1].toString();
    if (mode == Mode::Check) {
        check(name, owner, done);
        return [] {};
    }
    const auto isCancelled = std::make_shared<bool>();
    m_client.send(
        "POST", u"/app/v1/services"_s, withBoardSecret(service), owner, [=, this](const Result<QJsonObject> &reply) {
            m_feed.refresh();
            if (!reply) {
                done(failure(refusalOf(service, reply.error())));
            } else if (*isCancelled) {
                m_client.send("DELETE", servicePath(name), {}, owner, [done](const Result<QJsonObject> &removal) {
                    done(failure(removal ? Error{Error::Cancelled} : removal.error()));
                });
            } else {
                // "Application ID: application_…"
                const QString id = (*reply)["diagnostics"_L1].toString().section(u' ', -1);
                done(Receipt{{{}, name, id, serviceKind}, {{serviceKind, name}}});
            }
        });
    return [isCancelled] { *isCancelled = true; };
}

void YarnSubmitter::check(const QString &name, QObject *owner, const Callback<Receipt> &done)
{
    m_client.get(servicePath(name), owner, [=](const Result<QJsonObject> &reply) {
        if (reply)
            done(failure(takenName(name)));
        else if (reply.error().kind == Error::NotFound && reply.error().detail.contains(name))
            done(Receipt{.notes = {Tr::tr("The name is free. YARN checks the rest only when the job is submitted.")}});
        else
            done(failure(refusalOf({{u"name"_s, name}}, reply.error())));
    });
}

SiteDefaults yarnDefaults()
{
    return {.newJobFlags = u"-g 1 --framework tensorflow"_s};
}

} // namespace gpuperch::yarn
