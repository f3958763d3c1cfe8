#include "yarn/serviceforward.h"

#include "net/tcprelay.h"
#include "yarn/api/poller.h"
#include "yarn/api/restclient.h"
#include "yarn/jobs/inspection.h"
#include "yarn/jobs/jobrow.h"
#include "yarn/services/boardsecret.h"

using namespace std::chrono_literals;

namespace gpuperch::yarn {

namespace {

ForwardStatus ended(Error::Kind kind, const QString &message)
{
    return {ForwardStatus::Ended, message, Error{kind, message}};
}

} // namespace

Result<Forward *> ServiceForward::toJob(RestClient &client, const JobRef &job, quint16 localPort, quint16 remotePort,
                                        QObject *owner)
{
    return listen(client, localPort, owner).map([&](ServiceForward *forward) -> Forward * {
        // By name, so that it follows a job that is stopped and resumed as a new application.
        const JobRef named{.name = job.name};
        const auto round = [=, &client](const std::function<void(bool)> &done) {
            findApplication(client, named, Depth::Running, forward, [=](const Result<Application> &found) {
                // Once it is open, a longer pause will do.
                done(found && forward->status().stage != ForwardStatus::Open);
                if (found && (job.id.isEmpty() || forward->m_wasOpen || found->id == job.id))
                    forward->setStatus(forward->aimAt(*found, remotePort));
                else if (found || found.error().kind == Error::NotFound)
                    forward->setStatus(
                        ended(Error::NotFound, found ? Tr::tr("YARN tells where a job runs only to its owner.")
                                                     : found.error().message));
                else if (forward->status().stage != ForwardStatus::Open)
                    forward->setStatus({ForwardStatus::Locating, found.error().message, found.error()});
            });
        };
        auto *poller = new Poller(3s, round, forward);
        connect(forward, &Forward::connectionFailed, poller, [poller, forward] {
            if (forward->m_nextLookUp.hasExpired()) {
                poller->pollSoon();
                forward->m_nextLookUp.setRemainingTime(3s);
            }
        });
        return forward;
    });
}

Result<Forward *> ServiceForward::toAddress(RestClient &client, const QString &address, QObject *owner)
{
    return listen(client, 0, owner).map([&address](ServiceForward *forward) -> Forward * {
        forward->m_address = address.section(u'/', 0, 0);
        forward->setStatus({.stage = ForwardStatus::Open, .pathPrefix = address.sliced(forward->m_address.size())});
        return forward;
    });
}

void ServiceForward::findEntry(QObject *owner, std::function<void(const QString &)> found)
{
    QTimer::singleShot(0, owner, [found] { found(u"/"_s); });
}

Result<ServiceForward *> ServiceForward::listen(RestClient &client, quint16 localPort, QObject *owner)
{
    auto forward = std::make_unique<ServiceForward>(client.network());
    if (!forward->m_listener.listen(localPort))
        return failure(portRefusal(localPort, forward->m_listener.errorString()));
    connect(&forward->m_listener, &net::LoopbackListener::accepted, forward.get(), &ServiceForward::relay);
    forward->setParent(owner);
    return forward.release();
}

ForwardStatus ServiceForward::aimAt(const Application &application, quint16 remotePort)
{
    const Service service(application.service);
    const bool isToBoard = remotePort == 0;
    m_address.clear();
    if (!application.isOwnService())
        return ended(Error::Refused, Tr::tr("YARN tells where a job runs only to the owner of a service."));
    if (application.hasEnded())
        return ended(Error::Refused, isToBoard
                                         ? Tr::tr("%1 has ended, and on YARN its TensorBoard with it. For its curves, "
                                                  "submit an interactive job with TensorBoard and no command.")
                                               .arg(application.name)
                                         : Tr::tr("%1 has ended.").arg(application.name));
    if (isToBoard && !application.service.empty() && !service.has(boardComponent))
        return ended(Error::Refused,
                     Tr::tr("%1 has no TensorBoard. Clone it, with TensorBoard on.").arg(application.name));

    const QString wanted = (isToBoard ? boardComponent : service.leader()) + "-0"_L1;
    for (const Instance &instance : application.instances) {
        if (instance.name != wanted || instance.ip.isEmpty() || !instance.isRunning)
            continue;
        m_wasOpen = true;
        m_address = instance.ip + u':' + QString::number(isToBoard ? service.boardPort() : remotePort);
        return {.stage = ForwardStatus::Open,
                .logDir = isToBoard ? service.logDir() : QString(),
                .pathPrefix = isToBoard ? boardPrefixOf(service) : QString()};
    }
    if (valueAt(service.component(wanted.chopped(2)), "state") == "FAILED"_L1)
        return ended(Error::Refused,
                     Tr::tr("%1 has failed. See why with: gpuperch logs %2 --pod %1").arg(wanted, application.name));
    return {ForwardStatus::Scheduling, Tr::tr("Waiting for YARN to start its container.")};
}

void ServiceForward::relay(qintptr descriptor)
{
    if (m_address.isEmpty()) {
        net::LocalStream(descriptor).resetOnClose();
        return;
    }
    auto *relay =
        new net::TcpRelay(descriptor, m_address.section(u':', 0, -2), m_address.section(u':', -1).toUShort(), this);
    if (!m_isPlainPipe)
        relay->refuseOtherSites();
    connect(relay, &net::TcpRelay::failed, this, [this](QAbstractSocket::SocketError cause, const QString &detail) {
        emit connectionFailed(
            cause == QAbstractSocket::ConnectionRefusedError
                ? Error{Error::Refused, Tr::tr("Nothing listens at %1 yet.").arg(m_address)}
                : Error{Error::Unreachable,
                        Tr::tr("Cannot reach %1. This computer needs a route to YARN's containers, as through a VPN.")
                            .arg(m_address),
                        detail});
    });
}

} // namespace gpuperch::yarn
