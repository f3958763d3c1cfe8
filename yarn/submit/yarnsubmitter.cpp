#include "yarn/submit/yarnsubmitter.h"

#include "base/json.h"
#include "yarn/api/restclient.h"
#include "yarn/jobs/applicationfeed.h"
#include "yarn/jobs/inspection.h"
#include "yarn/jobs/jobrow.h"
#include "yarn/services/boardsecret.h"
#include "yarn/submit/planner.h"
#include "yarn/submit/servicerules.h"

#include <QProcess>
#include <QRegularExpression>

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
Error refusalOf(const Json &service, Error error)
{
    const QString name = textAt(service, "name");
    const auto says = [&error](const char *words) { return error.detail.contains(QLatin1StringView(words)); };
    const auto because = [&error](Field field, const QString &message) {
        return Error{Error::Refused, message, error.detail, error.httpStatus, field};
    };
    if (says("already taken") || says("already exists"))
        return takenName(name);
    if (says("unknown queue") || says("non-leaf queue"))
        return because(Field::Extras,
                       Tr::tr("--queue: YARN has no queue %1 that takes jobs. “gpuperch queues” lists them.")
                           .arg(asText(valueAt(service, "queue"), u"default"_s)));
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
        error.message +=
            u' ' + Tr::tr("Submitting %1 again is safe: YARN refuses a second job with the same name.").arg(name);
    return error;
}

/// Hands on the principal of the user's Kerberos ticket, or an empty string.
void readTicketOwner(QObject *owner, const std::function<void(const QString &)> &done)
{
    auto *klist = new QProcess(owner);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(u"LC_ALL"_s, u"C"_s);
    klist->setProcessEnvironment(environment);
    QObject::connect(klist, &QProcess::stateChanged, owner, [=](QProcess::ProcessState state) {
        static const QRegularExpression principal(uR"([Pp]rincipal: (\S+@\S+))"_s);
        if (state != QProcess::NotRunning)
            return;
        klist->deleteLater();
        done(principal.match(QString::fromUtf8(klist->readAllStandardOutput())).captured(1));
    });
    klist->start(u"klist"_s, {});
}

} // namespace

void YarnSubmitter::gatherFacts(const QString &, QObject *owner, Callback<ClusterFacts> done)
{
    m_client.fetchUser(owner, [=](const Result<QString> &user) {
        readTicketOwner(owner, [=](const QString &principal) {
            done(user.map([&principal](const QString &name) {
                return ClusterFacts{.consulted = true, .user = name, .site = yarnDefaults(), .ticketOwner = principal};
            }));
        });
    });
}

void YarnSubmitter::fetchSpec(const JobRef &job, QObject *owner, Callback<JobSpec> done)
{
    findApplication(m_client, job, Depth::Running, owner, [this, done](const Result<Application> &found) {
        done(found.and_then([this](const Application &application) -> Result<JobSpec> {
            if (const Json service = m_feed.withCachedService(application).service; !service.empty())
                return specOfService(withoutBoardSecret(service));
            return failure({Error::Refused, Tr::tr("YARN shows a job's specification only to its owner, and only while "
                                                   "it runs. “gpuperch resume %1” starts your own again.")
                                                .arg(application.name)});
        }));
    });
}

Submitter::Cancel YarnSubmitter::submit(const Plan &plan, Mode mode, QObject *owner, Callback<SubmitResult> done)
{
    const auto service = std::any_cast<Json>(plan.payload);
    const QString name = textAt(service, "name");
    if (mode == Mode::Check) {
        check(name, owner, done);
        return [] {};
    }
    const auto isCancelled = std::make_shared<bool>();
    m_client.send("POST", u"/app/v1/services"_s, withBoardSecret(service), owner, [=, this](const Result<Json> &reply) {
        m_feed.refresh();
        if (!reply) {
            done(failure(refusalOf(service, reply.error())));
        } else if (*isCancelled) {
            m_client.send("DELETE", servicePath(name), {}, owner, [done](const Result<Json> &removal) {
                done(failure(removal ? Error{Error::Cancelled} : removal.error()));
            });
        } else {
            // "Application ID: application_…"
            const QString id = textAt(*reply, "diagnostics").section(u' ', -1);
            done(SubmitResult{{{}, name, id, serviceKind}, {{serviceKind, name}}});
        }
    });
    return [isCancelled] { *isCancelled = true; };
}

void YarnSubmitter::check(const QString &name, QObject *owner, const Callback<SubmitResult> &done)
{
    m_client.get(servicePath(name), owner, [=](const Result<Json> &reply) {
        if (reply)
            done(failure(takenName(name)));
        else if (reply.error().kind == Error::NotFound && reply.error().detail.contains(name))
            done(SubmitResult{
                .notes = {Tr::tr("The name is free. YARN checks the rest only when the job is submitted.")}});
        else
            done(failure(refusalOf({{u"name"_s, name}}, reply.error())));
    });
}

SiteDefaults yarnDefaults()
{
    return {.newJobFlags = u"-g 1 --framework tensorflow"_s};
}

} // namespace gpuperch::yarn
